resources:
  # the default
  - bundle.yaml
