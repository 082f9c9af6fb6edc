varReference:
  - kind: Ingress
    group: extensions
    path: spec/rules/http/paths/backend/serviceName
