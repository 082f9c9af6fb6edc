varReference:
  - kind: Ingress
    group: networking.k8s.io
    path: spec/rules/http/paths/backend/service/name
