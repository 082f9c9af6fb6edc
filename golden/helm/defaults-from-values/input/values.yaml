strategy:
  type: RollingUpdate
type: RollingUpdate
limits:
  maxSurge: 3
updates: ""
surge:
