apiVersion: apps/v1
kind: Deployment
metadata:
  name: type
spec:
  selector:
    matchLabels: {app: shop}
  strategy:
    type: {{ .Values.type }}
    {{- if not (eq (toString .Values.type) "Recreate") }}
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
