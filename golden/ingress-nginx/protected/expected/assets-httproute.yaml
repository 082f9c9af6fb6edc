apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: assets
spec:
  parentRefs:
  - name: public
  hostnames:
  - a.example.com
  rules:
  - matches:
    - path:
        type: PathPrefix
        value: /assets
    backendRefs:
    - name: assets
      port: 80
