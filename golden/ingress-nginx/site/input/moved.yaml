apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: old
  annotations:
    nginx.ingress.kubernetes.io/permanent-redirect: "https://shop.example.com/home"
spec:
  ingressClassName: nginx
  rules:
  - host: old.example.com
    http:
      paths:
      - path: /
        pathType: Prefix
        backend:
          service: {name: shop, port: {number: 80}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: sale
  annotations:
    nginx.ingress.kubernetes.io/temporal-redirect: "https://shop.example.com/sale"
    nginx.ingress.kubernetes.io/from-to-www-redirect: "true"
spec:
  ingressClassName: nginx
  rules:
  - host: example.org
    http:
      paths:
      - path: /sale
        pathType: Prefix
        backend:
          service: {name: shop, port: {number: 80}}
