apiVersion: autoscaling/v2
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
        target:
          type: Utilization
          averageUtilization: {{ .Values.utilization }}
        {{- else }}
        target:
          type: AverageValue
          averageValue: {{ .Values.amount }}
        {{- end }}
