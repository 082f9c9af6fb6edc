apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: shop
spec:
  defaultBackend: # everything else
    service:
      name: fallback
      port:
        number: 80
  tls:
  - hosts: [shop.example.com]
    secretName: shop-tls
  rules:
  - host: shop.example.com
    http:
      paths:
      - path: /api
        pathType: ImplementationSpecific
        backend:
          service:
            name: api # the new one
            port:
              # The port's name, so that its number can change.
              name: http
      - backend:
          service:
            name: web
            port:
              number: 8080
        pathType: ImplementationSpecific
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: assets
spec:
  ingressClassName: nginx
  rules:
  - http:
      paths:
      - path: /icons
        pathType: Prefix
        backend:
          resource:
            apiGroup: storage.example.com
            kind: Bucket
            name: icons
      - path: /quoted
        pathType: ImplementationSpecific
        backend:
          service:
            name: web
            port:
              number: 80
