format: 1
project: gke
# The releases are those of GKE, which are numbered like Kubernetes.
apis:
  - {api: cloud.google.com/v1beta1, kinds: BackendConfig}
  - {api: cloud.google.com/v1, kinds: BackendConfig, introduced: "1.16"}
  - {api: [networking.gke.io/v1beta1, networking.gke.io/v1beta2], kinds: ManagedCertificate, deprecated: "1.18"}
  - {api: networking.gke.io/v1, kinds: ManagedCertificate, introduced: "1.18"}
