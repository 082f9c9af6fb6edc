resources: [base.yaml]
patches:
  - path: suspend.yaml
  - target: {group: batch, version: v1, kind: Job}
    patch: |
      - {op: add, path: /metadata/labels, value: {tier: batch}}
  - target: {kind: ConfigMap}
    patch: |
      - {op: add, path: /data, value: {region: north}}
  - target: {group: networking.k8s.io, version: v1, kind: Ingress}
    patch: |
      - {op: replace, path: /spec/defaultBackend/service/name, value: canary}
