format: 1
project: secrets-store-csi
rules:
  - id: secrets-store-csi-v1
    summary: SecretProviderClass moved to v1 unchanged.
    kinds: [SecretProviderClass, SecretProviderClassPodStatus]
    from: secrets-store.csi.x-k8s.io/v1alpha1
    to: secrets-store.csi.x-k8s.io/v1
    example:
      before: |
        apiVersion: secrets-store.csi.x-k8s.io/v1alpha1
        kind: SecretProviderClass
        metadata:
          name: database
        spec:
          provider: vault
      after: |
        apiVersion: secrets-store.csi.x-k8s.io/v1
        kind: SecretProviderClass
        metadata:
          name: database
        spec:
          provider: vault
