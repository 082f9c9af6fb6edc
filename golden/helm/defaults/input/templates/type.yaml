apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: type
spec:
  selector:
    matchLabels: {app: shop}
  strategy:
    type: {{ .Values.type }}
  template:
    metadata:
      labels: {app: shop}
    spec:
      containers:
        - name: shop
          image: shop:1
