namespace: prod
resources:
- ../base
- web-httproute.yaml
patches:
- target: {kind: Ingress, name: web}
  patch: |-
    - {op: replace, path: /spec/rules/0/host, value: www.example.com}
