format: 1
project: gke
rules:
  - id: gke-backendconfig-v1
    summary: BackendConfig reached v1, which only adds fields.
    kinds: BackendConfig
    from: cloud.google.com/v1beta1
    to: cloud.google.com/v1
    example:
      before: |
        apiVersion: cloud.google.com/v1beta1
        kind: BackendConfig
        metadata:
          name: web
        spec:
          timeoutSec: 60
      after: |
        apiVersion: cloud.google.com/v1
        kind: BackendConfig
        metadata:
          name: web
        spec:
          timeoutSec: 60

  - id: gke-managedcertificate-v1
    summary: ManagedCertificate moved to v1 unchanged.
    kinds: ManagedCertificate
    from: [networking.gke.io/v1beta1, networking.gke.io/v1beta2]
    to: networking.gke.io/v1
    example:
      before: |
        apiVersion: networking.gke.io/v1beta1
        kind: ManagedCertificate
        metadata:
          name: web
        spec:
          domains:
            - example.com
      after: |
        apiVersion: networking.gke.io/v1
        kind: ManagedCertificate
        metadata:
          name: web
        spec:
          domains:
            - example.com
