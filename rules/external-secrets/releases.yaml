format: 1
project: external-secrets
releases:
  - {chart: external-secrets}
  - {image: external-secrets/external-secrets}
  - {url: external-secrets/external-secrets}
