utilization: 50
amount: 1Gi
