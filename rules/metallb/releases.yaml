format: 1
project: metallb
releases:
  - {chart: metallb}
  - {chart: metallb, from: bitnami, versions: {}}
  - {image: [metallb/controller, metallb/speaker]}
  - {url: metallb/metallb}
