apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 3 # one per zone
  template:
    metadata:
      labels:
        app: web
        tier: front
    spec:
      containers:
      - name: web
        image: registry.example/web:1.4
---
apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: half-set
  labels:
    team: shop
spec:
  selector:
    matchLabels:
      app: half-set
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 0
  template:
    metadata:
      labels:
        app: half-set
    spec:
      containers:
      - name: half-set
        image: registry.example/half-set:1.4
---
apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: recreate
spec:
  strategy:
    type: Recreate
  minReadySeconds: 900
  template:
    metadata:
      labels:
        app: recreate
    spec:
      containers:
      - name: recreate
        image: registry.example/recreate:1.4
---
apiVersion: apps/v1beta1
kind: Deployment
metadata:
  name: rolled-back
spec:
  # Set during the outage in March.
  rollbackTo:
    revision: 4
  template:
    metadata:
      labels:
        app: rolled-back
    spec:
      containers:
      - name: rolled-back
        image: registry.example/rolled-back:1.4
---
apiVersion: apps/v1beta2
kind: Deployment
metadata:
  name: recent
spec:
  selector:
    matchLabels:
      app: recent
  template:
    metadata:
      labels:
        app: recent
    spec:
      containers:
      - name: recent
        image: registry.example/recent:1.4
