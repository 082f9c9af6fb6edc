format: 1
project: external-secrets
rules:
  - id: external-secrets-providers
    summary: External Secrets 2.0 dropped two providers.
    kinds: [SecretStore, ClusterSecretStore]
    groups: external-secrets.io
    breaks: true
    steps:
      - each: [spec.provider.alibaba, spec.provider.device42]
        since: "2.0"
        steps:
          - manual: {say: "External Secrets no longer has the provider {key}.", next: Move the secrets to another provider.}
    example:
      before: |
        apiVersion: external-secrets.io/v1
        kind: SecretStore
        metadata:
          name: kms
        spec:
          provider:
            alibaba:
              regionID: eu-central-1
