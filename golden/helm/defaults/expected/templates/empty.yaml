apiVersion: apps/v1
kind: Deployment
metadata:
  name: empty
spec:
  selector:
    matchLabels: {app: shop}
  strategy:
    {{- if .Values.empty }}
    {{- toYaml .Values.empty | nindent 4 }}
    {{- else }}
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
