apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: tenants
spec:
  parentRefs:
  - name: public
  hostnames:
  - "*.tenants.example.com"
  rules:
  - matches:
    - path:
        type: PathPrefix
        value: /
    backendRefs:
    - name: tenants
      port: 80
