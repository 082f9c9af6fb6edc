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
      - each: spec.routes[]
        steps:
          - if: {match: {mentions: '\b(Headers|HeadersRegexp|HostHeader)\('}}
            note:
              at: match
              say: Traefik 3 has no matchers Headers, HeadersRegexp and HostHeader.
              next: When you move to it, write Header, HeaderRegexp and Host.
          - if: {match: {mentions: '\b(Host|HostRegexp|HostSNI|Path|PathPrefix|Method|ClientIP)\(\s*[`"][^`"]*[`"]\s*,|\bQuery\(\s*[`"][^`"]*='}}
            note:
              at: match
              say: In Traefik 3 a matcher takes one value, and Query takes the key and the value apart.
              next: When you move to it, join several matchers with ||.
          - if: {match: {mentions: '\b(Path|PathPrefix|HostRegexp|HostSNIRegexp)\([^)]*(?<![{$])\{[A-Za-z_]\w*[:}]'}}
            note:
              at: match
              say: Traefik 3 has no {name:pattern} in matchers.
              next: When you move to it, write a Go regular expression in PathRegexp or HostRegexp.
      - each: [spec.headers.sslRedirect, spec.headers.sslTemporaryRedirect, spec.headers.sslHost, spec.headers.sslForceHost,
          spec.headers.featurePolicy, spec.stripPrefix.forceSlash, spec.forwardAuth.tls.caOptional, spec.preferServerCipherSuites]
        steps:
          - note:
              say: Traefik 3 lists the option {key} as removed, although its CRDs still accept it.
              next: Replace it before you move to Traefik 3.
      # The old name still works, so an expression in the way is no reason to leave the object.
      - if: {$target: {at-least: "2.11"}, spec: {mentions: ipWhiteList}}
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
