apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent
spec:
  selector:
    matchLabels:
      app: agent
  updateStrategy:
    type: OnDelete
  template:
    metadata:
      labels:
        app: agent
    spec:
      containers:
      - name: agent
        image: registry.example/agent:1.4
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: untyped
spec:
  selector:
    matchLabels:
      app: untyped
  updateStrategy:
    type: OnDelete
    rollingUpdate:
      maxUnavailable: 2
  template:
    metadata:
      labels:
        app: untyped
    spec:
      containers:
      - name: untyped
        image: registry.example/untyped:1.4
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: rolling
spec:
  selector:
    matchLabels:
      app: rolling
  updateStrategy:
    type: RollingUpdate
  template:
    metadata:
      labels:
        app: rolling
    spec:
      containers:
      - name: rolling
        image: registry.example/rolling:1.4
---
apiVersion: apps/v1
kind: DaemonSet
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
