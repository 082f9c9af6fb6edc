apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: logs
spec:
  selector:
    matchLabels:
      app: logs
  updateStrategy:
    type: OnDelete
  template:
    metadata:
      labels:
        app: logs
    spec:
      containers:
      - name: logs
        image: registry.example/logs:1.4
