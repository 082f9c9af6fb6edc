apiVersion: apps/v1
kind: Deployment
metadata:
  name: half
  labels:
    app: shop
spec:
  strategy:
    type: {{ .Values.type }}
    {{- if eq .Values.type "RollingUpdate" }}
    rollingUpdate:
      maxSurge: 2
      maxUnavailable: 1
    {{- end }}
  selector:
    matchLabels:
      app: shop
  template:
    metadata:
      labels:
        app: shop
    spec:
      containers: [{name: shop, image: shop}]
