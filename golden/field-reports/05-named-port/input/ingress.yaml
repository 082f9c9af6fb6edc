apiVersion: extensions/v1beta1
kind: Ingress
metadata:
  name: app
spec:
  rules:
  - host: app.example.com
    http:
      paths:
      - path: /old
        backend:
          serviceName: redirect
          servicePort: use-annotation
      - path: /
        backend:
          serviceName: app
          servicePort: 80
