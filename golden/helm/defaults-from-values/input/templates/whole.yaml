apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: whole
  labels:
    app: shop
spec:
  strategy: {{- toYaml .Values.strategy | nindent 4 }}
  template:
    metadata:
      labels:
        app: shop
    spec:
      containers: [{name: shop, image: shop}]
