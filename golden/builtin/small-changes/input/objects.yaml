apiVersion: networking.k8s.io/v1alpha1
kind: IPAddress
metadata:
  name: 10.96.0.20
spec:
  parentRef:
    resource: services
    namespace: default
    name: web
    uid: 6f1c0f0e-8f0a-4a53-9c5e-3b1f4d2a7c10
---
apiVersion: coordination.k8s.io/v1alpha1
kind: LeaseCandidate
metadata:
  name: scheduler-a
spec:
  leaseName: scheduler
  binaryVersion: 1.31.0
  emulationVersion: 1.31.0
  preferredStrategies: [OldestEmulationVersion]
---
apiVersion: storagemigration.k8s.io/v1alpha1
kind: StorageVersionMigration
metadata:
  name: secrets
spec:
  resource:
    group: ""
    version: v1
    resource: secrets
