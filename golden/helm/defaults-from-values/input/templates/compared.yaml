apiVersion: extensions/v1beta1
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
  template:
    metadata:
      labels:
        app: shop
    spec:
      containers: [{name: shop, image: shop}]
