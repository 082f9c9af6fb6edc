resources:
  - ../base
patches:
  - path: host-network.yaml
  - target: {kind: PodSecurityPolicy, name: bundled}
    patch: |-
      - {op: replace, path: /spec/privileged, value: false}
