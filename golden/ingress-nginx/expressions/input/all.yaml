apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: tickets
  annotations:
    nginx.ingress.kubernetes.io/use-regex: "true"
spec:
  ingressClassName: nginx
  rules:
  - host: tickets.example.com
    http:
      paths:
      - path: /api/users/?(.*)
        pathType: ImplementationSpecific
        backend:
          service: {name: users, port: {number: 80}}
      - path: /?(.*)
        pathType: ImplementationSpecific
        backend:
          service: {name: front, port: {number: 80}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: chat
  annotations:
    nginx.ingress.kubernetes.io/use-regex: "true"
    nginx.ingress.kubernetes.io/rewrite-target: /$1
spec:
  ingressClassName: nginx
  rules:
  - host: chat.example.com
    http:
      paths:
      - path: /api/(.*)
        pathType: ImplementationSpecific
        backend:
          service: {name: api, port: {number: 80}}
      - path: /?(.*)
        pathType: ImplementationSpecific
        backend:
          service: {name: front, port: {number: 80}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: demo
  annotations:
    nginx.ingress.kubernetes.io/use-regex: "true"
    nginx.ingress.kubernetes.io/rewrite-target: /$2
spec:
  ingressClassName: nginx
  rules:
  - host: demo.example.com
    http:
      paths:
      - path: /one(/|$)(.*)
        pathType: ImplementationSpecific
        backend:
          service: {name: one, port: {number: 80}}
      - path: /(.*)
        pathType: ImplementationSpecific
        backend:
          service: {name: front, port: {number: 80}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: tenants
spec:
  ingressClassName: nginx
  rules:
  - host: "*.tenants.example.com"
    http:
      paths:
      - path: /
        pathType: Prefix
        backend:
          service: {name: tenants, port: {number: 80}}
