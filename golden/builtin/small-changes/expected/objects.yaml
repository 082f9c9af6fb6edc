apiVersion: networking.k8s.io/v1
kind: IPAddress
metadata:
  name: 10.96.0.20
spec:
  parentRef:
    resource: services
    namespace: default
    name: web
---
apiVersion: coordination.k8s.io/v1beta1
kind: LeaseCandidate
metadata:
  name: scheduler-a
spec:
  leaseName: scheduler
  binaryVersion: 1.31.0
  emulationVersion: 1.31.0
  strategy: OldestEmulationVersion
---
apiVersion: storagemigration.k8s.io/v1
kind: StorageVersionMigration
metadata:
  name: secrets
spec:
  resource:
    group: ""
    resource: secrets
