apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: nested
  labels:
    app: shop
spec:
  strategy:
    type: RollingUpdate
    {{- if .Values.limits }}
    rollingUpdate:
{{ toYaml .Values.limits | indent 6 }}
    {{- end }}
  template:
    metadata:
      labels:
        app: shop
    spec:
      containers: [{name: shop, image: shop}]
