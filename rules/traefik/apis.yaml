format: 1
project: traefik
apis:
  - api: traefik.containo.us/v1alpha1
    kinds: &kinds [IngressRoute, IngressRouteTCP, IngressRouteUDP, Middleware, MiddlewareTCP, ServersTransport, TLSOption,
      TLSStore, TraefikService]
    deprecated: "2.10"
    removed: "3.0"
  - {api: traefik.io/v1alpha1, kinds: *kinds, introduced: "2.10"}
  - {api: traefik.io/v1alpha1, kinds: ServersTransportTCP, introduced: "3.0"}
