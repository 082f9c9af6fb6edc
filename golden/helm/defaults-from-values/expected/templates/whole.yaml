apiVersion: apps/v1
kind: Deployment
metadata:
  name: whole
  labels:
    app: shop
spec:
  strategy:
    {{- toYaml .Values.strategy | nindent 4 }}
    {{- if and (eq (toString .Values.strategy.type) "RollingUpdate") (not .Values.strategy.rollingUpdate) }}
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
