apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: admin
  annotations:
    nginx.ingress.kubernetes.io/auth-url: "http://auth/check"
    nginx.ingress.kubernetes.io/limit-rps: "5"
spec:
  ingressClassName: nginx
  rules:
  - host: a.example.com
    http:
      paths:
      - path: /admin
        pathType: Prefix
        backend:
          service: {name: app, port: {number: 80}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: app
spec:
  ingressClassName: nginx
  rules:
  - host: a.example.com
    http:
      paths:
      - path: /
        pathType: Prefix
        backend:
          service: {name: app, port: {number: 80}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: assets
spec:
  ingressClassName: nginx
  rules:
  - host: a.example.com
    http:
      paths:
      - path: /assets
        pathType: Prefix
        backend:
          service: {name: assets, port: {number: 80}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: partners
  annotations:
    nginx.ingress.kubernetes.io/auth-tls-secret: "default/ca"
spec:
  ingressClassName: nginx
  rules:
  - host: b.example.com
    http:
      paths:
      - path: /partners
        pathType: Prefix
        backend:
          service: {name: partners, port: {number: 80}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: reports
spec:
  ingressClassName: nginx
  rules:
  - host: b.example.com
    http:
      paths:
      - path: /reports
        pathType: Prefix
        backend:
          service: {name: reports, port: {number: 80}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: novel
  annotations:
    nginx.ingress.kubernetes.io/zero-trust: "on"
spec:
  ingressClassName: nginx
  rules:
  - host: c.example.com
    http:
      paths:
      - path: /
        pathType: Prefix
        backend:
          service: {name: app, port: {number: 80}}
