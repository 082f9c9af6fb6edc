resources:
  - ../base
patches:
  - path: host.yaml
