#@ load("@ytt:data", "data")
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: #@ data.values.name
spec:
  metrics:
  #@ if data.values.cpu:
  - type: Resource
    resource:
      name: cpu
      target:
        type: Utilization
        averageUtilization: #@ data.values.cpu
  #@ end
