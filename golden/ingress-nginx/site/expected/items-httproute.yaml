apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: items
spec:
  parentRefs:
  - name: public
  hostnames:
  - items.example.com
  rules:
  - matches:
    - path:
        type: RegularExpression
        value: "(?i)^/items/[0-9]+.*"
    backendRefs:
    - name: item
      port: 80
  - matches:
    - path:
        type: RegularExpression
        value: "(?i)^/items.*"
    backendRefs:
    - name: list
      port: 80
