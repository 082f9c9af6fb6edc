apiVersion: apps/v1
kind: Deployment
metadata:
  name: optional
spec:
  selector:
    matchLabels: {app: shop}
  {{- with .Values.optional }}
  strategy:
    {{- toYaml . | nindent 4 }}
  {{- end }}
  {{- if not .Values.optional }}
  strategy:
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
