resources:
  - alone.yaml # the default
  - bundle.yaml
