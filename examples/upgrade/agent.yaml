apiVersion: extensions/v1beta1
kind: DaemonSet
metadata:
  name: agent
  labels:
    app: agent
spec:
  template:
    metadata:
      labels:
        app: agent
    spec:
      containers:
        - name: agent
          image: registry.example/agent:1.4
---
apiVersion: policy/v1beta1
kind: PodDisruptionBudget
metadata:
  name: agent
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app: agent
