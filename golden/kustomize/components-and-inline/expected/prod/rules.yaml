apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: any
spec:
  rules:
    - http:
        paths:
          - backend: {service: {name: prod, port: {name: http}}}
            pathType: ImplementationSpecific
