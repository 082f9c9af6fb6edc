resources:
  - ../base
patches:
  - target: {group: extensions, version: v1beta1, kind: Ingress}
    patch: |-
      - op: replace
        path: /spec/rules/0/http/paths/0/backend/serviceName
        value: shop-prod
