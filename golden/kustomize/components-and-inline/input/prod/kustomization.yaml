resources:
  - ../base
components:
  - ../hourly
patches:
  - patch: |
      # Two must stay up.
      apiVersion: policy/v1beta1
      kind: PodDisruptionBudget
      metadata:
        name: shop
      spec:
        minAvailable: 2
  - path: rules.yaml
    target:
      kind: Ingress
