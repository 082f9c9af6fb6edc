apiVersion: apps/v1
kind: Deployment
metadata:
  name: inline
spec:
  selector:
    matchLabels: {{- include "shop.labels" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "shop.labels" . | nindent 8 }}
    spec:
      containers:
        - name: shop
          image: shop:1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: inline-and-more
spec:
  selector:
    matchLabels: {{- include "shop.labels" . | nindent 6 }}
      tier: jobs
  template:
    metadata:
      labels: {{- include "shop.labels" . | nindent 8 }}
        tier: jobs
    spec:
      containers:
        - name: shop
          image: shop:1
