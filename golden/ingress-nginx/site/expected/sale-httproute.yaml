apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: sale
spec:
  parentRefs:
  - name: public
  hostnames:
  - example.org
  rules:
  - matches:
    - path:
        type: PathPrefix
        value: /sale
    filters:
    - type: RequestRedirect
      requestRedirect:
        scheme: https
        hostname: shop.example.com
        path:
          type: ReplaceFullPath
          replaceFullPath: /sale
        statusCode: 302
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: sale-www
spec:
  parentRefs:
  - name: public
  hostnames:
  - www.example.org
  rules:
  - filters:
    - type: RequestRedirect
      requestRedirect:
        hostname: example.org
        statusCode: 301
