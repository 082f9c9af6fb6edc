apiVersion: traefik.io/v1alpha1
kind: IngressRoute
metadata:
  name: web
spec:
  routes:
    - match: (Host(`example.com`) || Host(`www.example.com`)) && Header(`X-Beta`, `1`)
      syntax: v3
      priority: 64
      kind: Rule
      services: [{name: web, port: 80}]
    - match: Host(`example.com`) && PathRegexp(`^/item/[0-9]+$`)
      syntax: v3
      priority: 48
      kind: Rule
      services: [{name: items, port: 80}]
---
apiVersion: traefik.io/v1alpha1
kind: Middleware
metadata:
  name: office
spec:
  # The VPN.
  ipAllowList:
    sourceRange: [192.0.2.0/24]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: traefik
rules:
  - apiGroups: [traefik.containo.us]
    resources: [ingressroutes, middlewares]
    verbs: [get, list, watch]
  - apiGroups: [traefik.io]
    resources: [ingressroutes, middlewares]
    verbs: [get, list, watch]
