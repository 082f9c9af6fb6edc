extraObjects:
  - apiVersion: batch/v1beta1 # nightly
    kind: CronJob
    metadata: {name: nightly}
    spec: {schedule: "@daily"}
extraText: |
  apiVersion: rbac.authorization.k8s.io/v1beta1
  kind: Role
  metadata:
    name: extra
