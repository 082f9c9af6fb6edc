apiVersion: kafka.strimzi.io/v1beta1
kind: KafkaTopic
metadata:
  name: defaults
---
apiVersion: kafka.strimzi.io/v1beta2
kind: KafkaUser
metadata:
  name: shop
spec:
  authorization:
    type: simple
    acls:
      - resource: {type: topic, name: orders}
        operation: Read # only
      - resource: {type: group, name: shop}
        operation: Read
        operations: [Describe]
---
apiVersion: kafka.strimzi.io/v1beta2
kind: KafkaConnect
metadata:
  name: shop
spec:
  bootstrapServers: kafka:9092
  config:
    group.id: shop
    # Compacted.
    offset.storage.topic: shop-offsets
    config.storage.replication.factor: 3
  tracing:
    type: jaeger
---
apiVersion: kafka.strimzi.io/v1beta2
kind: KafkaConnector
metadata:
  name: export
spec:
  class: FileStreamSink
  pause: true
---
apiVersion: kafka.strimzi.io/v1beta2
kind: KafkaBridge
metadata:
  name: shop
spec:
  bootstrapServers: kafka:9092
  enableMetrics: false
---
apiVersion: kafka.strimzi.io/v1beta2
kind: Kafka
metadata:
  name: shop
