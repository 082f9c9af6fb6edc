apiVersion: v1
kind: ConfigMap
metadata: {name: a}
data:
  a.yaml: |
    apiVersion: networking.k8s.io/v1beta1
    kind: Ingress
    metadata: {name: shop}
    spec:
      backend: {serviceName: web, servicePort: 80}
---
apiVersion: bitnami.com/v1alpha1
kind: SealedSecret
metadata:
  name: a
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: |
      {"apiVersion":"batch/v1beta1","kind":"CronJob","metadata":{"name":"a"}}
