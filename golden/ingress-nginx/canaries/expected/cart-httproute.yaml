apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: cart
spec:
  parentRefs:
  - name: public
  hostnames:
  - cart.example.com
  rules:
  - matches:
    - path:
        type: PathPrefix
        value: /
      headers:
      - name: X-Next
        value: always
    backendRefs:
    - name: cart-next
      port: 80
  - matches:
    - path:
        type: PathPrefix
        value: /
      headers:
      - name: X-Next
        value: never
    backendRefs:
    - name: cart
      port: 80
  - matches:
    - path:
        type: PathPrefix
        value: /
    backendRefs:
    - name: cart
      port: 80
      weight: 0
    - name: cart-next
      port: 80
      weight: 100
