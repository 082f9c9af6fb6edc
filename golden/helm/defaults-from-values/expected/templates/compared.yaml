apiVersion: apps/v1
kind: Deployment
metadata:
  name: compared
  labels:
    app: shop
spec:
  strategy:
    type: {{ .Values.type }}
    {{- if ne .Values.type "RollingUpdate" }}
    rollingUpdate: null
    {{- end }}
    {{- if not (eq (toString .Values.type) "Recreate") }}
    rollingUpdate:
      maxSurge: 1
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
