persistent: false
empty: {}
optional: {}
partial:
  type: RollingUpdate
full:
  type: Recreate
type: RollingUpdate
