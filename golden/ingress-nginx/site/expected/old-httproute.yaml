apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: old
spec:
  parentRefs:
  - name: public
  hostnames:
  - old.example.com
  rules:
  - matches:
    - path:
        type: PathPrefix
        value: /
    filters:
    - type: RequestRedirect
      requestRedirect:
        scheme: https
        hostname: shop.example.com
        path:
          type: ReplaceFullPath
          replaceFullPath: /home
        statusCode: 301
