apiVersion: extensions/v1beta1
kind: Ingress
metadata:
  name: any
spec:
  rules:
    - http:
        paths:
          - backend: {serviceName: prod, servicePort: http}
