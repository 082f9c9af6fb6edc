apiVersion: v1
kind: DeploymentConfig
metadata:
  name: web
spec:
  strategy:
    type: Rolling
    resources: {}
    rollingParams:
      maxUnavailable: 1 # one at a time
      timeoutSeconds: 900
      intervalSeconds: 1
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
