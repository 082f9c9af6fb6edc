apiVersion: kafka.strimzi.io/v1
kind: KafkaTopic
metadata:
  name: defaults
spec: {}
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaUser
metadata:
  name: shop
spec:
  authorization:
    type: simple
    acls:
      - resource: {type: topic, name: orders}
        operations: # only
          - Read
      - resource: {type: group, name: shop}
        operations: [Describe]
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaConnect
metadata:
  name: shop
spec:
  replicas: 3
  bootstrapServers: kafka:9092
  groupId: shop
  # Compacted.
  offsetStorageTopic: shop-offsets
  configStorageTopic: connect-cluster-configs
  statusStorageTopic: connect-cluster-status
  config:
    config.storage.replication.factor: 3
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaConnector
metadata:
  name: export
spec:
  class: FileStreamSink
  state: paused
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaBridge
metadata:
  name: shop
spec:
  replicas: 1
  bootstrapServers: kafka:9092
---
apiVersion: kafka.strimzi.io/v1beta2
kind: Kafka
metadata:
  name: shop
