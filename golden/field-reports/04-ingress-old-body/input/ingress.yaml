apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: app
spec:
  backend:
    serviceName: fallback
    servicePort: 80
  rules:
  - host: app.example.com
    http:
      paths:
      - path: /
        backend:
          serviceName: app
          servicePort: 80
