apiVersion: keda.k8s.io/v1alpha1
kind: ScaledObject
metadata:
  name: worker
spec:
  scaleTargetRef:
    deploymentName: worker
    containerName: main
  triggers:
    - type: azure-servicebus
      metadata:
        connection: BUS_CONNECTION # set in the Deployment
        queueName: orders
        queueLength: "5"
    - type: aws-sqs-queue
      metadata:
        queueURL: https://sqs.example.com/orders
    - type: prometheus
      metadata: {serverAddress: "http://prometheus:9090", query: waiting, threshold: "10"}
---
apiVersion: keda.k8s.io/v1alpha1
kind: ScaledObject
metadata:
  name: import
spec:
  scaleType: job
  cooldownPeriod: 300
  jobTargetRef:
    template:
      spec:
        containers:
          - {name: import, image: example.com/import}
  triggers:
    - type: redis
      metadata:
        address: REDIS_ADDRESS
        listName: imports
---
apiVersion: keda.k8s.io/v1alpha1
kind: ScaledObject
metadata:
  name: stream
spec:
  scaleTargetRef: {deploymentName: stream}
  triggers:
    - type: kafka
      metadata: {authMode: sasl_ssl}
