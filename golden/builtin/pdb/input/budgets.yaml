apiVersion: policy/v1beta1
kind: PodDisruptionBudget
metadata:
  name: web
spec:
  minAvailable: 1
  selector:
    matchLabels:
      app: web
---
apiVersion: policy/v1beta1
kind: PodDisruptionBudget
metadata:
  name: no-labels
spec:
  minAvailable: 1
  selector:
    matchLabels: {}
