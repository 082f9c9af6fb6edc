resources: [base.yaml]
patches:
  - path: suspend.yaml
  - target: {group: btach, version: v1, kind: Job}
    patch: |
      - {op: add, path: /metadata/labels, value: {tier: batch}}
  - target: {kind: Configmap}
    patch: |
      - {op: add, path: /data, value: {region: north}}
  - target: {group: extension, version: v1beta1, kind: Ingress}
    patch: |
      - {op: replace, path: /spec/backend/serviceName, value: canary}
