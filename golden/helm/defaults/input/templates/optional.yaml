apiVersion: extensions/v1beta1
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
  template:
    metadata:
      labels: {app: shop}
    spec:
      containers:
        - name: shop
          image: shop:1
