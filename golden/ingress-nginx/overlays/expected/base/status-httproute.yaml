apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: status
spec:
  parentRefs:
  - name: public
    namespace: edge
  hostnames:
  - status.example.com
  rules:
  - matches:
    - path:
        type: PathPrefix
        value: /
    backendRefs:
    - name: status
      port: 80
