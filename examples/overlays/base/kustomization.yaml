resources:
  - ingress.yaml
