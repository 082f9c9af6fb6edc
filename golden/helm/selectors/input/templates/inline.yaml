apiVersion: apps/v1beta1
kind: Deployment
metadata:
  name: inline
spec:
  template:
    metadata:
      labels: {{- include "shop.labels" . | nindent 8 }}
    spec:
      containers:
        - name: shop
          image: shop:1
---
apiVersion: apps/v1beta1
kind: Deployment
metadata:
  name: inline-and-more
spec:
  template:
    metadata:
      labels: {{- include "shop.labels" . | nindent 8 }}
        tier: jobs
    spec:
      containers:
        - name: shop
          image: shop:1
