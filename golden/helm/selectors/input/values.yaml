podLabels: {}
autoscaling: false
replicas: 2
