namespace: prod
resources:
- ../base
patches:
- target: {kind: Ingress, name: web}
  patch: |-
    - {op: replace, path: /spec/rules/0/host, value: www.example.com}
