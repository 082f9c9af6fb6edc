apiVersion: apps/v1beta1
kind: StatefulSet
metadata:
  name: two-options
  labels:
    app: shop
spec:
  template:
    metadata:
      labels:
        app: shop
        {{- if .Values.tier }}
        tier: web
        {{- end }}
    spec:
      containers: [{name: shop, image: shop}]
  {{- if .Values.updates }}
  updateStrategy:
    type: RollingUpdate
  {{- end }}
  {{- if .Values.selects }}
  selector:
    matchLabels:
      app: shop
  {{- end }}
