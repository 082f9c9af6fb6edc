apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: web
spec:
  template:
    metadata:
      labels:
        app: web
        chart: web-0.3.1
    spec:
      containers:
      - name: web
        image: registry.example/web:1.4
