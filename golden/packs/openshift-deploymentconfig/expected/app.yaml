apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 1 # one at a time
      maxSurge: 0
  progressDeadlineSeconds: 900
  replicas: 0
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
        - name: web
          image: example.com/web:1
---
apiVersion: apps.openshift.io/v1
kind: DeploymentConfig
metadata:
  name: database
spec:
  replicas: 1
  strategy:
    type: Recreate
    recreateParams:
      mid:
        failurePolicy: Abort
  template:
    metadata:
      labels:
        app: database
    spec:
      containers:
        - name: database
          image: example.com/database:1
