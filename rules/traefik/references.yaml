format: 1
project: traefik
rules:
  - id: traefik-references
    summary: Gateway API objects name Traefik's kinds by their group.
    kinds: [HTTPRoute, GRPCRoute, TCPRoute, TLSRoute, ReferenceGrant]
    groups: gateway.networking.k8s.io
    steps:
      - each: ["spec.rules[].backendRefs[]", "spec.rules[].filters[].extensionRef",
          "spec.rules[].backendRefs[].filters[].extensionRef", "spec.to[]"]
        steps:
          - if: {group: traefik.containo.us}
            follow: {group: group}
    example:
      before: |
        apiVersion: gateway.networking.k8s.io/v1
        kind: HTTPRoute
        metadata:
          name: web
        spec:
          rules:
            - backendRefs:
                - group: traefik.containo.us
                  kind: TraefikService
                  name: web
      after: |
        apiVersion: gateway.networking.k8s.io/v1
        kind: HTTPRoute
        metadata:
          name: web
        spec:
          rules:
            - backendRefs:
                - group: traefik.io
                  kind: TraefikService
                  name: web

  - id: traefik-grants
    summary: A role that names Traefik's old group needs the new one too.
    kinds: [Role, ClusterRole]
    groups: rbac.authorization.k8s.io
    steps:
      - if: {rules: {mentions: 'traefik\.containo\.us'}}
        since: "2.10"
        each: rules
        steps:
          - call:
              name: extend-grants
              group: traefik.containo.us
              moved:
                traefik.io: [ingressroutes, ingressroutetcps, ingressrouteudps, middlewares, middlewaretcps, serverstransports,
                  tlsoptions, tlsstores, traefikservices]
    example:
      before: |
        apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata:
          name: traefik
        rules:
          - apiGroups:
              - traefik.containo.us
            resources:
              - ingressroutes
            verbs:
              - watch
      after: |
        apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata:
          name: traefik
        rules:
          - apiGroups:
              - traefik.containo.us
            resources:
              - ingressroutes
            verbs:
              - watch
          - apiGroups:
              - traefik.io
            resources:
              - ingressroutes
            verbs:
              - watch
