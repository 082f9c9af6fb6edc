format: 1
project: secrets-store-csi
releases:
  - {chart: secrets-store-csi-driver}
  - {image: csi-secrets-store/driver}
  - {url: kubernetes-sigs/secrets-store-csi-driver}
