format: 1
project: cilium
releases:
  - {chart: cilium}
  - {chart: cilium, from: bitnami, versions: {}}
  - {image: [cilium/cilium, cilium/operator-generic]}
