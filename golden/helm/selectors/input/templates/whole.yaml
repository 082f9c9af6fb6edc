apiVersion: extensions/v1beta1
kind: DaemonSet
metadata:
  name: whole
spec:
  template:
    metadata:
      labels:
{{ include "shop.labels" . | indent 8 }}
    spec:
      containers:
        - name: shop
          image: shop:1