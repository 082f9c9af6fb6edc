#@ load("@ytt:data", "data")
---
apiVersion: autoscaling/v2beta1
kind: HorizontalPodAutoscaler
metadata:
  name: #@ data.values.name
spec:
  metrics:
  #@ if data.values.cpu:
  - type: Resource
    resource:
      name: cpu
      targetAverageUtilization: #@ data.values.cpu
  #@ end
