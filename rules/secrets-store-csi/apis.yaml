format: 1
project: secrets-store-csi
apis:
  - api: secrets-store.csi.x-k8s.io/v1alpha1
    kinds: &kinds [SecretProviderClass, SecretProviderClassPodStatus]
    deprecated: "1.1"
  - {api: secrets-store.csi.x-k8s.io/v1, kinds: *kinds, introduced: "1.0"}
