resources:
  - objects.yaml
