format: 1
project: istio
apis:
  - api: [networking.istio.io/v1alpha3, networking.istio.io/v1beta1]
    kinds: &networking [VirtualService, DestinationRule, Gateway, ServiceEntry, Sidecar, WorkloadEntry, WorkloadGroup]
  - {api: networking.istio.io/v1, kinds: *networking, introduced: "1.22"}
  - {api: security.istio.io/v1beta1, kinds: [AuthorizationPolicy, RequestAuthentication, PeerAuthentication]}
  - {api: security.istio.io/v1, kinds: [AuthorizationPolicy, RequestAuthentication], introduced: "1.17"}
  - {api: security.istio.io/v1, kinds: PeerAuthentication, introduced: "1.22"}
  - {api: telemetry.istio.io/v1alpha1, kinds: Telemetry}
  - {api: telemetry.istio.io/v1, kinds: Telemetry, introduced: "1.22"}
  - {api: authentication.istio.io/v1alpha1, kinds: [Policy, MeshPolicy], removed: "1.6"}
  - {api: rbac.istio.io/v1alpha1, kinds: [ServiceRole, ServiceRoleBinding, RbacConfig, ClusterRbacConfig], removed: "1.6"}
  - api: config.istio.io/v1alpha2
    kinds: [adapter, attributemanifest, handler, instance, rule, template, HTTPAPISpec, HTTPAPISpecBinding, QuotaSpec,
      QuotaSpecBinding, checknothing, denier, kubernetes, kubernetesenv, listchecker, listentry, logentry, memquota, metric,
      prometheus, quota, redisquota, stdio]
    removed: "1.8"
