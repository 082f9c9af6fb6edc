format: 1
project: external-secrets
apis:
  - {api: external-secrets.io/v1alpha1, kinds: [ExternalSecret, SecretStore, ClusterSecretStore], deprecated: "0.5", removed: "0.16"}
  - api: external-secrets.io/v1beta1
    kinds: &kinds [ExternalSecret, ClusterExternalSecret, SecretStore, ClusterSecretStore]
    introduced: "0.5"
    deprecated: "0.16"
    removed: "0.17"
  - {api: external-secrets.io/v1, kinds: *kinds, introduced: "0.16"}
  - {api: kubernetes-client.io/v1, kinds: ExternalSecret, removed: "0.1"}
