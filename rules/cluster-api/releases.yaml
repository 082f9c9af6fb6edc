format: 1
project: cluster-api
releases:
  - {image: cluster-api/cluster-api-controller}
  - {url: kubernetes-sigs/cluster-api}
  - {kind: CoreProvider, field: spec.version}
