apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: shop
spec:
  template:
    metadata:
      labels: {stage: prod}
