format: 1
project: traefik
rules:
  - id: traefik-group
    summary: Traefik's kinds moved to the group traefik.io, and stayed at v1alpha1.
    kinds: [IngressRoute, IngressRouteTCP, IngressRouteUDP, Middleware, MiddlewareTCP, ServersTransport, TLSOption, TLSStore,
      TraefikService]
    from: traefik.containo.us/v1alpha1
    to: traefik.io/v1alpha1
    steps:
      - if: {$current: {at-least: "3.0"}, kind: [IngressRoute, IngressRouteTCP], spec: {mentions: match}}
        each: spec.routes[]
        steps: &matchers
          - call:
              name: route-matchers
              # One of a matcher's values had to match, or all of its `pairs`, which a `separator` may join.
              # `to` is its new name. `variable` is what {name} stood for, and `regexp` is the matcher for that now.
              # A `prefix` leaves the end open, a `host` has no port and no letter case, and `lower` has to be so now.
              matchers:
                ALPN: {}
                ClientIP: {}
                Host: {}
                HostHeader: {to: Host}
                HostRegexp: {variable: "[^.]+", regexp: HostRegexp, host: true}
                HostSNI: {lower: true}
                HostSNIRegexp: {variable: "[^.]+", regexp: HostSNIRegexp, host: true}
                Method: {}
                Path: {variable: "[^/]+", regexp: PathRegexp}
                PathPrefix: {variable: "[^/]+", regexp: PathRegexp, prefix: true}
                Headers: {pairs: true, to: Header}
                HeadersRegexp: {pairs: true, to: HeaderRegexp}
                Query: {pairs: true, separator: "=", variable: ".*", regexp: QueryRegexp}
      # The old name still works, so an expression in the way is no reason to leave the object.
      - if: {$current: {at-least: "2.11"}, spec: {mentions: ipWhiteList}}
        move: {from: spec.ipWhiteList, to: spec.ipAllowList}
    example:
      before: |
        apiVersion: traefik.containo.us/v1alpha1
        kind: Middleware
        metadata:
          name: office
        spec:
          ipWhiteList:
            sourceRange:
              - 192.0.2.0/24
      after: |
        apiVersion: traefik.io/v1alpha1
        kind: Middleware
        metadata:
          name: office
        spec:
          ipAllowList:
            sourceRange:
              - 192.0.2.0/24

  - id: traefik-matchers
    summary: Traefik 3 has another syntax for the matchers of a route.
    kinds: [IngressRoute, IngressRouteTCP]
    groups: traefik.io
    breaks: true
    steps:
      - each: spec.routes[]
        since: "3.0"
        steps: *matchers
    example:
      before: |
        apiVersion: traefik.io/v1alpha1
        kind: IngressRoute
        metadata:
          name: orders
        spec:
          routes:
            - match: Host(`a.example`, `b.example`) && Path(`/orders/{id}`)
      after: |
        apiVersion: traefik.io/v1alpha1
        kind: IngressRoute
        metadata:
          name: orders
        spec:
          routes:
            - match: (Host(`a.example`) || Host(`b.example`)) && PathRegexp(`^/orders/[^/]+$`)
              syntax: v3
              priority: 54

  - id: traefik-options
    summary: Traefik 3 ignores some options that its CRDs still accept.
    kinds: [Middleware, TLSOption]
    groups: traefik.io
    breaks: true
    steps:
      - each: [spec.headers.sslRedirect, spec.headers.sslForceHost]
        since: "3.0"
        steps:
          - unless: {.: {mentions: "^False$"}}
            manual:
              say: With {key}, requests are no longer redirected.
              next: Use a redirectScheme or redirectRegex middleware, and remove the option.
      - each: spec.headers.featurePolicy
        since: "3.0"
        steps:
          - if: {.: {mentions: .}}
            manual:
              say: The header Feature-Policy is no longer sent.
              next: Write the policy as permissionsPolicy, whose syntax differs, or send it in customResponseHeaders.
      - if: {$target: {at-least: "3.0"}}
        each: [spec.headers.sslTemporaryRedirect, spec.headers.sslHost, spec.stripPrefix.forceSlash,
          spec.forwardAuth.tls.caOptional, spec.preferServerCipherSuites]
        steps:
          - note: {say: "Traefik 3 lists the option {key} as removed.", next: Remove it once nothing depends on it.}
    example:
      before: |
        apiVersion: traefik.io/v1alpha1
        kind: Middleware
        metadata:
          name: https
        spec:
          headers:
            sslRedirect: true
