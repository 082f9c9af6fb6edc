resources:
  - ../base
patchesJson6902:
  - path: backend.yaml
    target: {group: extensions, version: v1beta1, kind: Ingress, name: shop}
