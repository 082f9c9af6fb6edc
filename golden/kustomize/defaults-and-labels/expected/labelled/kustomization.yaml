resources:
  - ../base
namePrefix: eu-
commonLabels:
  region: eu
patches:
  - target:
      kind: Deployment
      name: shop
    patch: |-
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: shop
      spec:
        selector:
          matchLabels:
            app: null
