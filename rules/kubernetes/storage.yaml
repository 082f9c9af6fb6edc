format: 1
project: kubernetes
rules:
  - id: storage-v1
    summary: The storage kinds moved to storage.k8s.io/v1 unchanged.
    kinds: [StorageClass, CSIDriver, CSINode, CSIStorageCapacity, VolumeAttachment, VolumeAttributesClass]
    from: [storage.k8s.io/v1alpha1, storage.k8s.io/v1beta1]
    to: [storage.k8s.io/v1, storage.k8s.io/v1beta1]
    example:
      before: |
        apiVersion: storage.k8s.io/v1beta1
        kind: StorageClass
        metadata:
          name: fast
        provisioner: csi.example.com
      after: |
        apiVersion: storage.k8s.io/v1
        kind: StorageClass
        metadata:
          name: fast
        provisioner: csi.example.com

  - id: storageversionmigration-v1
    summary: StorageVersionMigration moved to storagemigration.k8s.io/v1, and names a resource without its version.
    kinds: StorageVersionMigration
    from: [storagemigration.k8s.io/v1alpha1, storagemigration.k8s.io/v1beta1]
    to: [storagemigration.k8s.io/v1, storagemigration.k8s.io/v1beta1]
    steps:
      - drop: [spec.resource.version, spec.continueToken]
    example:
      before: |
        apiVersion: storagemigration.k8s.io/v1alpha1
        kind: StorageVersionMigration
        metadata:
          name: deployments
        spec:
          resource:
            group: apps
            version: v1
            resource: deployments
      after: |
        apiVersion: storagemigration.k8s.io/v1
        kind: StorageVersionMigration
        metadata:
          name: deployments
        spec:
          resource:
            group: apps
            resource: deployments
