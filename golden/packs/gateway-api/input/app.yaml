apiVersion: gateway.networking.k8s.io/v1beta1
kind: HTTPRoute
metadata:
  name: web
spec:
  parentRefs: [{name: public}]
---
apiVersion: gateway.networking.k8s.io/v1alpha2
kind: BackendTLSPolicy
metadata:
  name: web
  namespace: shop
spec:
  targetRef:
    group: ""
    kind: Service
    name: web
    namespace: shop
  tls:
    hostname: web.example.com
    caCertRefs: # rotated yearly
      - {group: "", kind: ConfigMap, name: ca}
---
apiVersion: gateway.networking.k8s.io/v1alpha2
kind: ReferencePolicy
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
