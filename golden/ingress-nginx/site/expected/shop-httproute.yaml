# The storefront.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
    name: shop
    labels:
        team: web  # pages the on-call
spec:
    parentRefs:
        - name: public
          sectionName: https
    hostnames:
        - shop.example.com  # the CDN's origin
    rules:
        - matches:
              - path:
                    type: Exact
                    value: /
          filters:
              - type: RequestRedirect
                requestRedirect:
                    scheme: https
                    path:
                        type: ReplaceFullPath
                        replaceFullPath: /home
                    statusCode: 302
        - matches:
              - path:
                    type: PathPrefix
                    value: /
          backendRefs:
              - name: shop
                port: 3000
          timeouts:
              request: 120s
        # Thumbnails are made on demand.
        - matches:
              - path:
                    type: PathPrefix
                    value: /img
          backendRefs:
              - name: images
                port: 8080
          timeouts:
              request: 120s
        - matches:
              - path:
                    type: Exact
                    value: /health/readiness-check
          backendRefs:
              - name: health
                port: 80
          timeouts:
              request: 120s
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
    name: shop-redirect
    labels:
        team: web
spec:
    parentRefs:
        - name: public
          sectionName: http
    hostnames:
        - shop.example.com
    rules:
        - matches:
              - path:
                    type: Exact
                    value: /
              - path:
                    type: PathPrefix
                    value: /
              - path:
                    type: PathPrefix
                    value: /img
              - path:
                    type: Exact
                    value: /health/readiness-check
          filters:
              - type: RequestRedirect
                requestRedirect:
                    scheme: https
                    statusCode: 301
