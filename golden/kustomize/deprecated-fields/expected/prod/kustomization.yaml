resources:
  - ../base # shared
labels:
  - pairs:
      stage: prod
    includeSelectors: true
patches:
  - path: type.yaml
  - patch: |-
      apiVersion: v1
      kind: Service
      metadata:
        name: shop
        annotations: {a: b}
