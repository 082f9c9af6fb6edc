format: 1
project: cert-manager
releases:
  - {chart: cert-manager}
  - {chart: cert-manager, from: bitnami, versions: {}}
  - {image: cert-manager-controller}
  - {url: [cert-manager/cert-manager, jetstack/cert-manager]}
  - {label: app.kubernetes.io/version}
