apiVersion: v1
kind: ServiceAccount
metadata:
  name: shop
---
apiVersion: policy/v1beta1
kind: PodSecurityPolicy
metadata:
  name: bundled
spec:
  privileged: true
