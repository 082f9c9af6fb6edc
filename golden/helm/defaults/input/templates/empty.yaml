apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: empty
spec:
  selector:
    matchLabels: {app: shop}
  strategy: {{- toYaml .Values.empty | nindent 4 }}
  template:
    metadata:
      labels: {app: shop}
    spec:
      containers:
        - name: shop
          image: shop:1
