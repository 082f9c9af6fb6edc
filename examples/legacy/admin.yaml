apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: admin
spec:
  backend:
    serviceName: admin
    servicePort: ${ADMIN_PORT}
