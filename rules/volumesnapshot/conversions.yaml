format: 1
project: volumesnapshot
rules:
  - id: volumesnapshot-v1
    summary: Volume snapshots moved to v1 unchanged.
    kinds: &kinds [VolumeSnapshot, VolumeSnapshotClass, VolumeSnapshotContent]
    from: snapshot.storage.k8s.io/v1beta1
    to: snapshot.storage.k8s.io/v1
    example:
      before: |
        apiVersion: snapshot.storage.k8s.io/v1beta1
        kind: VolumeSnapshot
        metadata:
          name: nightly
        spec:
          source:
            persistentVolumeClaimName: data
      after: |
        apiVersion: snapshot.storage.k8s.io/v1
        kind: VolumeSnapshot
        metadata:
          name: nightly
        spec:
          source:
            persistentVolumeClaimName: data

  - id: volumesnapshot-v1alpha1
    summary: Alpha snapshots had another shape, and no controller carries them over.
    kinds: *kinds
    from: snapshot.storage.k8s.io/v1alpha1
    advice: >-
      Write it again for v1: a class has `driver` and `deletionPolicy`, and a snapshot has volumeSnapshotClassName and
      source.persistentVolumeClaimName. Applying that takes a new snapshot; import an old one through a VolumeSnapshotContent.
    example:
      before: |
        apiVersion: snapshot.storage.k8s.io/v1alpha1
        kind: VolumeSnapshot
        metadata:
          name: nightly
        spec:
          source:
            kind: PersistentVolumeClaim
            name: data
