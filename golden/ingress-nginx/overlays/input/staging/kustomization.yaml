namespace: staging
resources:
- ../base
patches:
- path: auth.yaml
