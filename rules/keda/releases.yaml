format: 1
project: keda
releases:
  - {chart: keda}
  - {image: kedacore/keda}
  - {url: kedacore/keda}
  - {label: app.kubernetes.io/version}
