format: 1
project: gateway-api
# A removal is that of the standard channel, which serves no alpha version of a kind once it has the kind.
apis:
  - {api: gateway.networking.k8s.io/v1alpha2, kinds: &core [GatewayClass, Gateway, HTTPRoute], introduced: "0.4", removed: "0.8"}
  - {api: gateway.networking.k8s.io/v1beta1, kinds: *core, introduced: "0.5"}
  - {api: gateway.networking.k8s.io/v1, kinds: *core, introduced: "1.0"}
  - {api: gateway.networking.k8s.io/v1alpha2, kinds: ReferencePolicy, introduced: "0.4", removed: "0.6"}
  - {api: gateway.networking.k8s.io/v1alpha2, kinds: ReferenceGrant, introduced: "0.5", removed: "1.1"}
  - {api: gateway.networking.k8s.io/v1beta1, kinds: ReferenceGrant, introduced: "0.6"}
  - {api: gateway.networking.k8s.io/v1, kinds: [ReferenceGrant, TLSRoute], introduced: "1.5"}
  - {api: gateway.networking.k8s.io/v1alpha2, kinds: [GRPCRoute, BackendTLSPolicy], removed: "1.1"}
  - {api: gateway.networking.k8s.io/v1, kinds: GRPCRoute, introduced: "1.1"}
  - {api: gateway.networking.k8s.io/v1alpha3, kinds: BackendTLSPolicy, introduced: "1.1", removed: "1.4"}
  - {api: gateway.networking.k8s.io/v1, kinds: BackendTLSPolicy, introduced: "1.4"}
  - {api: [gateway.networking.k8s.io/v1alpha2, gateway.networking.k8s.io/v1alpha3], kinds: TLSRoute, removed: "1.5"}
  - {api: gateway.networking.k8s.io/v1alpha2, kinds: [TCPRoute, UDPRoute], removed: "1.6"}
  - {api: gateway.networking.k8s.io/v1, kinds: [TCPRoute, UDPRoute], introduced: "1.6"}
  - api: networking.x-k8s.io/v1alpha1
    kinds: [GatewayClass, Gateway, HTTPRoute, TCPRoute, TLSRoute, UDPRoute, BackendPolicy]
    removed: "0.4"
