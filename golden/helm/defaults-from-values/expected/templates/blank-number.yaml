apiVersion: apps/v1
kind: Deployment
metadata:
  name: blank-number
  labels:
    app: shop
spec:
  strategy:
    rollingUpdate:
      {{- if not (eq (toString .Values.surge) "" "<nil>") }}
      maxSurge: {{ .Values.surge }}
      {{- else }}
      maxSurge: 1
      {{- end }}
      maxUnavailable: 2
  selector:
    matchLabels:
      app: shop
  template:
    metadata:
      labels:
        app: shop
    spec:
      containers: [{name: shop, image: shop}]
