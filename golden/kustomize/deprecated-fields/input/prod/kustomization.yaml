bases:
  - ../base # shared
commonLabels:
  stage: prod
patchesStrategicMerge:
  - type.yaml
  - |-
    apiVersion: v1
    kind: Service
    metadata:
      name: shop
      annotations: {a: b}
