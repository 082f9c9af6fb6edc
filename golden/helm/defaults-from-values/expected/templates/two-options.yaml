apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: two-options
  labels:
    app: shop
spec:
  {{- if not .Values.selects }}
  selector:
    matchLabels:
      app: shop
      {{- if .Values.tier }}
      tier: web
      {{- end }}
  {{- end }}
  {{- if not .Values.updates }}
  updateStrategy:
    type: OnDelete
  {{- end }}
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
