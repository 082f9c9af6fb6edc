apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: app
spec:
  rules:
  - host: app.example.com
    http:
      paths:
      - path: /api(/|$)(.*)
        backend:
          serviceName: api
          servicePort: 80
      - path: /*
        backend:
          serviceName: app
          servicePort: 80
      - path: /health
        pathType: Exact
        backend:
          serviceName: app
          servicePort: 80
