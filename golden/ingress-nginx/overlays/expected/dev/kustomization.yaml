namespace: dev
resources:
- ../base
- web-httproute.yaml
