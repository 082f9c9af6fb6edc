apiVersion: extensions/v1beta1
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
    {{- end }}
  template:
    metadata:
      labels:
        app: shop
    spec:
      containers: [{name: shop, image: shop}]
