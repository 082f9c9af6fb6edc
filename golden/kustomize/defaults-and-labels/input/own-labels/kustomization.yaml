resources:
  - deployment.yaml
commonLabels:
  region: us
