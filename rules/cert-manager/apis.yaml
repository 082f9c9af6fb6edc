format: 1
project: cert-manager
apis:
  - api: certmanager.k8s.io/v1alpha1
    kinds: [Certificate, CertificateRequest, Issuer, ClusterIssuer, Order, Challenge]
    removed: "0.11"
  - &alpha2
    api: cert-manager.io/v1alpha2
    kinds: &main [Certificate, CertificateRequest, Issuer, ClusterIssuer]
    introduced: "0.11"
    deprecated: "1.4"
    removed: "1.6"
  - &alpha3 {<<: *alpha2, api: cert-manager.io/v1alpha3, introduced: "0.14"}
  - &beta1 {<<: *alpha2, api: cert-manager.io/v1beta1, introduced: "0.16"}
  - {api: cert-manager.io/v1, kinds: *main, introduced: "1.0"}
  - {<<: *alpha2, api: acme.cert-manager.io/v1alpha2, kinds: &acme [Order, Challenge]}
  - {<<: *alpha3, api: acme.cert-manager.io/v1alpha3, kinds: *acme}
  - {<<: *beta1, api: acme.cert-manager.io/v1beta1, kinds: *acme}
  - {api: acme.cert-manager.io/v1, kinds: *acme, introduced: "1.0"}
