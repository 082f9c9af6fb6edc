apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: whole
spec:
  selector:
    matchLabels:
{{ include "shop.labels" . | indent 6 }}
  updateStrategy:
    type: OnDelete
  template:
    metadata:
      labels:
{{ include "shop.labels" . | indent 8 }}
    spec:
      containers:
        - name: shop
          image: shop:1