apiVersion: extensions/v1beta1
kind: Ingress
metadata:
  name: shop
spec:
  backend: # everything else
    serviceName: fallback
    servicePort: 80
  tls:
  - hosts: [shop.example.com]
    secretName: shop-tls
  rules:
  - host: shop.example.com
    http:
      paths:
      - path: /api
        backend:
          serviceName: api # the new one
          # The port's name, so that its number can change.
          servicePort: http
      - backend:
          serviceName: web
          servicePort: 8080
---
apiVersion: networking.k8s.io/v1beta1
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
        backend:
          serviceName: web
          servicePort: "80"
