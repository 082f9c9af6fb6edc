resources:
  - web/ingress.yaml  # public
  - web/service.yaml
  - status.yaml
