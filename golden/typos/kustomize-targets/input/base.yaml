apiVersion: btach/v1
kind: Job
metadata: {name: migrate}
---
apiVersion: v1
kind: Configmap
metadata: {name: shop}
---
apiVersion: extension/v1beta1
kind: Ingress
metadata: {name: shop}
spec:
  backend:
    serviceName: shop
    servicePort: 80
