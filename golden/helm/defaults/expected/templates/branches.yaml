apiVersion: apps/v1
kind: Deployment
metadata:
  name: branches
spec:
  selector:
    matchLabels: {app: shop}
  strategy:
    {{- if .Values.persistent }}
    type: Recreate
    {{- else }}
    type: RollingUpdate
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
