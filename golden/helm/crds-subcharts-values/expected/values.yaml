extraObjects:
  - apiVersion: batch/v1 # nightly
    kind: CronJob
    metadata: {name: nightly}
    spec: {schedule: "@daily"}
extraText: |
  apiVersion: rbac.authorization.k8s.io/v1
  kind: Role
  metadata:
    name: extra
