apiVersion: batch/v1
kind: Job
metadata: {name: migrate}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: shop}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: shop}
spec:
  defaultBackend:
    service:
      name: shop
      port:
        number: 80
