resources:
  - ../base
patchesJson6902:
  - path: backend.yaml
    target: {group: networking.k8s.io, version: v1, kind: Ingress, name: shop}
