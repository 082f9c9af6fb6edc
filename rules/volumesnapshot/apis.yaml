format: 1
project: volumesnapshot
# The releases are those of the external-snapshotter.
apis:
  - {api: snapshot.storage.k8s.io/v1alpha1, kinds: &kinds [VolumeSnapshot, VolumeSnapshotClass, VolumeSnapshotContent], removed: "2.0"}
  - {api: snapshot.storage.k8s.io/v1beta1, kinds: *kinds, introduced: "2.0", deprecated: "4.1", removed: "6.0"}
  - {api: snapshot.storage.k8s.io/v1, kinds: *kinds, introduced: "4.0"}
