apiVersion: autoscaling/v2beta1
kind: HorizontalPodAutoscaler
metadata:
  name: shop
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: shop
  maxReplicas: 3
  metrics:
    - type: Resource
      resource:
        name: memory
        {{- if .Values.utilization }}
        targetAverageUtilization: {{ .Values.utilization }}
        {{- else }}
        targetAverageValue: {{ .Values.amount }}
        {{- end }}
