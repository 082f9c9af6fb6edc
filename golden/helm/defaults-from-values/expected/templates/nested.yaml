apiVersion: apps/v1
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
      {{- if not (hasKey .Values.limits "maxUnavailable") }}
      maxUnavailable: 1
      {{- end }}
    {{- end }}
    {{- if not .Values.limits }}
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
