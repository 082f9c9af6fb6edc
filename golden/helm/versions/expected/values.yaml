rbac:
  version: v1 # or v1
