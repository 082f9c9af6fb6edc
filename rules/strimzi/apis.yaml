format: 1
project: strimzi
apis:
  - api: &early [kafka.strimzi.io/v1alpha1, kafka.strimzi.io/v1beta1]
    kinds: [KafkaTopic, KafkaUser]
    deprecated: "0.22"
    removed: "1.0"
  - api: *early
    kinds: [Kafka, KafkaConnect, KafkaConnectS2I, KafkaConnector, KafkaBridge, KafkaMirrorMaker, KafkaMirrorMaker2, KafkaRebalance]
    deprecated: "0.22"
    removed: "0.23"
  - api: kafka.strimzi.io/v1beta2
    kinds: &kinds [Kafka, KafkaNodePool, KafkaTopic, KafkaUser, KafkaConnect, KafkaConnector, KafkaBridge, KafkaMirrorMaker2,
      KafkaRebalance]
    introduced: "0.22"
    deprecated: "0.49"
    removed: "1.0"
  - {api: kafka.strimzi.io/v1beta2, kinds: KafkaConnectS2I, introduced: "0.22", removed: "0.25"}
  - {api: kafka.strimzi.io/v1beta2, kinds: KafkaMirrorMaker, introduced: "0.22", removed: "0.46"}
  - {api: kafka.strimzi.io/v1, kinds: *kinds, introduced: "0.49"}
