apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: web
spec:
  parentRefs: [{name: public}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata:
  name: web
  namespace: shop
spec:
  targetRefs:
    - group: ""
      kind: Service
      name: web
  validation:
    hostname: web.example.com
    caCertificateRefs: # rotated yearly
      - {group: "", kind: ConfigMap, name: ca}
---
apiVersion: gateway.networking.k8s.io/v1
kind: ReferenceGrant
metadata:
  name: routes
spec:
  from: [{group: gateway.networking.k8s.io, kind: HTTPRoute, namespace: web}]
  to: [{group: "", kind: Service}]
---
apiVersion: gateway.networking.k8s.io/v1alpha2
kind: TLSRoute
metadata:
  name: any-host
spec:
  rules:
    - backendRefs: [{name: web, port: 443}]
