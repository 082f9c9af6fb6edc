format: 1
project: volumesnapshot
releases:
  - {image: [sig-storage/snapshot-controller, k8scsi/snapshot-controller]}
  - {url: kubernetes-csi/external-snapshotter}
