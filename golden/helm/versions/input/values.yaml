rbac:
  version: v1beta1 # or v1
