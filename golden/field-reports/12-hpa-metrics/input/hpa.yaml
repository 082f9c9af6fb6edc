apiVersion: autoscaling/v2beta1
kind: HorizontalPodAutoscaler
metadata:
  name: web
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: web
  maxReplicas: 10
  metrics:
  - type: Resource
    resource:
      name: cpu
      targetAverageUtilization: 70 # measured under load
  - type: Resource
    resource:
      name: memory
      targetAverageValue: 500Mi
  - type: Pods
    pods:
      metricName: requests_per_second
      selector:
        matchLabels:
          verb: GET
      targetAverageValue: 1k
  - type: Object
    object:
      target:
        apiVersion: v1
        kind: Service
        name: web
      metricName: connections
      targetValue: 2k
  - type: External
    external:
      metricName: queue_length
      metricSelector:
        matchLabels:
          queue: orders
      targetAverageValue: "30"
