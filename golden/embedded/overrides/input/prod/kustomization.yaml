resources: [../base]
patches:
  - target: {kind: HelmRelease}
    patch: |-
      - {op: replace, path: /spec/values/extraObjects/0/spec/backend/serviceName, value: prod}
