apiVersion: apps/v1
kind: Deployment
metadata:
  name: full
spec:
  selector:
    matchLabels: {app: shop}
  strategy:
{{ toYaml .Values.full | indent 4 }}
  template:
    metadata:
      labels: {app: shop}
    spec:
      containers:
        - name: shop
          image: shop:1
