# The storefront.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
    name: shop
    labels:
        team: web  # pages the on-call
    annotations:
        nginx.ingress.kubernetes.io/app-root: /home
        nginx.ingress.kubernetes.io/proxy-body-size: 8m
        nginx.ingress.kubernetes.io/proxy-read-timeout: "120"
spec:
    ingressClassName: nginx
    tls:
        - hosts: [shop.example.com]
          secretName: shop-tls
    rules:
        - host: shop.example.com  # the CDN's origin
          http:
              paths:
                  - path: /
                    pathType: Prefix
                    backend:
                        service: {name: shop, port: {name: web}}
                  # Thumbnails are made on demand.
                  - path: /img
                    pathType: ImplementationSpecific
                    backend:
                        service: {name: images, port: {number: 8080}}
                  - path: /health/readiness-check
                    pathType: Exact
                    backend:
                        service: {name: health, port: {number: 80}}
---
apiVersion: v1
kind: Service
metadata:
    name: shop
spec:
    ports:
        - {name: web, port: 3000}
