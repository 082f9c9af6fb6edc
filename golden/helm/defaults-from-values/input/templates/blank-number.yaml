apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: blank-number
  labels:
    app: shop
spec:
  strategy:
    rollingUpdate:
      maxSurge: {{ .Values.surge }}
      maxUnavailable: 2
  template:
    metadata:
      labels:
        app: shop
    spec:
      containers: [{name: shop, image: shop}]
