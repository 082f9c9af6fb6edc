apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: docs
spec:
  parentRefs:
  - name: public
  hostnames:
  - api.example.com
  rules:
  - matches:
    - path:
        type: RegularExpression
        value: "(?i)^/docs.*"
    backendRefs:
    - name: docs
      port: 80
  - matches:
    - path:
        type: PathPrefix
        value: /v1/documentation
    backendRefs:
    - name: docs
      port: 80
