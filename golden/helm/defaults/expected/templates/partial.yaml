apiVersion: apps/v1
kind: Deployment
metadata:
  name: partial
spec:
  selector:
    matchLabels: {app: shop}
  strategy:
{{ toYaml .Values.partial | indent 4 }}
    {{- if and (eq (toString .Values.partial.type) "RollingUpdate") (not .Values.partial.rollingUpdate) }}
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 1
    {{- end }}
  template:
    metadata:
      labels: {app: shop}
    spec:
      containers:
        - name: shop
          image: shop:1
