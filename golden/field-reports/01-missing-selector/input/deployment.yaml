apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: controller
spec:
  replicas: 1
  rollbackTo:
    revision: 2
  template:
    metadata:
      labels:
        app: controller
        tier: control-plane
    spec:
      containers:
      - name: controller
        image: registry.example/controller:1.4
