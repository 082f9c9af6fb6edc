apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: tickets
spec:
  parentRefs:
  - name: public
  hostnames:
  - tickets.example.com
  rules:
  - matches:
    - path:
        type: RegularExpression
        value: "(?i)^/api/users/?(.*)"
    backendRefs:
    - name: users
      port: 80
  - matches:
    - path:
        type: PathPrefix
        value: /
    backendRefs:
    - name: front
      port: 80
