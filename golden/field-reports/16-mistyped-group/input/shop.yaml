apiVersion: app/v1
kind: Deployment
metadata:
  name: shop
spec:
  selector:
    matchLabels: {app: shop}
  template:
    metadata:
      labels: {app: shop}
    spec:
      containers:
        - name: shop
          image: shop:1.4
---
kind: Role
apiVersion: "rbac.authorization.k8.io/v1"  # quotes and comment stay
metadata:
  name: shop
rules:
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get]
---
# A private CRD that shares a kind's name.
apiVersion: apps.example.com/v1
kind: Deployment
metadata:
  name: shop
spec:
  region: north
