format: 1
project: istio
rules:
  - id: istio-networking-v1
    summary: Istio's networking kinds reached v1 unchanged. The old versions are still served.
    kinds: [VirtualService, DestinationRule, Gateway, ServiceEntry, Sidecar, WorkloadEntry, WorkloadGroup]
    from: [networking.istio.io/v1alpha3, networking.istio.io/v1beta1]
    to: networking.istio.io/v1
    example:
      before: |
        apiVersion: networking.istio.io/v1alpha3
        kind: DestinationRule
        metadata:
          name: web
        spec:
          host: web
      after: |
        apiVersion: networking.istio.io/v1
        kind: DestinationRule
        metadata:
          name: web
        spec:
          host: web

  - id: istio-security-v1
    summary: Istio's security kinds reached v1 unchanged. The old version is still served.
    kinds: [AuthorizationPolicy, RequestAuthentication, PeerAuthentication]
    from: security.istio.io/v1beta1
    to: security.istio.io/v1
    example:
      before: |
        apiVersion: security.istio.io/v1beta1
        kind: PeerAuthentication
        metadata:
          name: default
        spec:
          mtls:
            mode: STRICT
      after: |
        apiVersion: security.istio.io/v1
        kind: PeerAuthentication
        metadata:
          name: default
        spec:
          mtls:
            mode: STRICT

  - id: istio-telemetry-v1
    summary: Telemetry reached v1 unchanged. The old version is still served.
    kinds: Telemetry
    from: telemetry.istio.io/v1alpha1
    to: telemetry.istio.io/v1
    example:
      before: |
        apiVersion: telemetry.istio.io/v1alpha1
        kind: Telemetry
        metadata:
          name: default
        spec:
          tracing:
            - randomSamplingPercentage: 10
      after: |
        apiVersion: telemetry.istio.io/v1
        kind: Telemetry
        metadata:
          name: default
        spec:
          tracing:
            - randomSamplingPercentage: 10

  - id: istio-authentication
    summary: Istio's authentication policies were split in two.
    kinds: [Policy, MeshPolicy]
    from: authentication.istio.io/v1alpha1
    advice: Write a PeerAuthentication for `peers`, and a RequestAuthentication with an AuthorizationPolicy for `origins`.
    example:
      before: |
        apiVersion: authentication.istio.io/v1alpha1
        kind: Policy
        metadata:
          name: default
        spec:
          peers:
            - mtls: {}

  - id: istio-rbac
    summary: Istio's roles and bindings gave way to AuthorizationPolicy.
    kinds: [ServiceRole, ServiceRoleBinding, RbacConfig, ClusterRbacConfig]
    from: rbac.istio.io/v1alpha1
    advice: Write one AuthorizationPolicy for each workload, from its roles and their bindings.
    example:
      before: |
        apiVersion: rbac.istio.io/v1alpha1
        kind: ServiceRole
        metadata:
          name: viewer
        spec:
          rules:
            - services:
                - web
              methods:
                - GET

  - id: istio-mixer
    summary: Mixer is gone, and its configuration with it.
    kinds: [adapter, attributemanifest, handler, instance, rule, template, HTTPAPISpec, HTTPAPISpecBinding, QuotaSpec,
      QuotaSpecBinding, checknothing, denier, kubernetes, kubernetesenv, listchecker, listentry, logentry, memquota, metric,
      prometheus, quota, redisquota, stdio]
    from: config.istio.io/v1alpha2
    advice: Use Telemetry for metrics and logs, AuthorizationPolicy for checks, and an EnvoyFilter for rate limits.
    example:
      before: |
        apiVersion: config.istio.io/v1alpha2
        kind: handler
        metadata:
          name: deny
        spec:
          compiledAdapter: denier
