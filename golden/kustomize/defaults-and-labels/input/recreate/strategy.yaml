apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: shop
spec:
  strategy:
    type: Recreate # one volume
