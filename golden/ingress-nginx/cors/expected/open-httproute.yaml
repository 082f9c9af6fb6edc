apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: open
spec:
  parentRefs:
  - name: public
  hostnames:
  - open.example.com
  rules:
  - matches:
    - path:
        type: PathPrefix
        value: /
    filters:
    - type: CORS
      cors:
        allowOrigins:
        - "*"
        allowMethods:
        - GET
        allowHeaders:
        - X-Key
        maxAge: 1728000
    backendRefs:
    - name: api
      port: 80
