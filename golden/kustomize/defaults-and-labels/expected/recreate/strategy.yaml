apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
spec:
  strategy:
    type: Recreate # one volume
    rollingUpdate: null
