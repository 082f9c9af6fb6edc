apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: worker
spec:
  scaleTargetRef:
    name: worker
    envSourceContainerName: main
  triggers:
    - type: azure-servicebus
      metadata:
        connectionFromEnv: BUS_CONNECTION # set in the Deployment
        queueName: orders
        messageCount: "5"
    - type: aws-sqs-queue
      metadata:
        queueURL: https://sqs.example.com/orders
        awsAccessKeyIDFromEnv: AWS_ACCESS_KEY_ID
        awsSecretAccessKeyFromEnv: AWS_SECRET_ACCESS_KEY
    - type: prometheus
      metadata: {serverAddress: "http://prometheus:9090", query: waiting, threshold: "10"}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledJob
metadata:
  name: import
spec:
  jobTargetRef:
    template:
      spec:
        containers:
          - {name: import, image: example.com/import}
  triggers:
    - type: redis
      metadata:
        addressFromEnv: REDIS_ADDRESS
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
