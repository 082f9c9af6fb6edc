apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: api
  annotations:
    nginx.ingress.kubernetes.io/rewrite-target: "/$2"
    nginx.ingress.kubernetes.io/x-forwarded-prefix: "/v1"
    nginx.ingress.kubernetes.io/upstream-vhost: "api.internal"
spec:
  ingressClassName: nginx
  rules:
  - host: api.example.com
    http:
      paths:
      - path: /v1(/|$)(.*)
        pathType: ImplementationSpecific
        backend:
          service: {name: api, port: {number: 80}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: legacy
  annotations:
    nginx.ingress.kubernetes.io/rewrite-target: "/compat/$2"
spec:
  ingressClassName: nginx
  rules:
  - host: api.example.com
    http:
      paths:
      - path: /old(/|$)(.*)
        pathType: ImplementationSpecific
        backend:
          service: {name: legacy, port: {number: 80}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: docs
spec:
  ingressClassName: nginx
  rules:
  - host: api.example.com
    http:
      paths:
      - path: /docs
        pathType: Prefix
        backend:
          service: {name: docs, port: {number: 80}}
      - path: /v1/docs
        pathType: Prefix
        backend:
          service: {name: docs, port: {number: 80}}
      - path: /v1/documentation
        pathType: Prefix
        backend:
          service: {name: docs, port: {number: 80}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: status
  annotations:
    nginx.ingress.kubernetes.io/rewrite-target: "/healthz"
spec:
  ingressClassName: nginx
  rules:
  - host: api.example.com
    http:
      paths:
      - path: /status
        pathType: ImplementationSpecific
        backend:
          service: {name: status, port: {number: 80}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: items
  annotations:
    nginx.ingress.kubernetes.io/use-regex: "true"
spec:
  ingressClassName: nginx
  rules:
  - host: items.example.com
    http:
      paths:
      - path: /items/[0-9]+
        pathType: ImplementationSpecific
        backend:
          service: {name: item, port: {number: 80}}
      - path: /items
        pathType: ImplementationSpecific
        backend:
          service: {name: list, port: {number: 80}}
