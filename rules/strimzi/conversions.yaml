format: 1
project: strimzi
rules:
  - id: strimzi-topic-v1
    summary: KafkaTopic and KafkaRebalance moved to v1, which needs a spec.
    kinds: [KafkaTopic, KafkaRebalance]
    from: &all [kafka.strimzi.io/v1alpha1, kafka.strimzi.io/v1beta1, kafka.strimzi.io/v1beta2]
    to: &newer [kafka.strimzi.io/v1, kafka.strimzi.io/v1beta2]
    steps:
      - &spec
        to: kafka.strimzi.io/v1
        if: {spec: {is: absent}}
        pin: {path: spec, value: {}, why: required}
    example:
      before: |
        apiVersion: kafka.strimzi.io/v1beta2
        kind: KafkaTopic
        metadata:
          name: orders
        spec:
          partitions: 12
      after: |
        apiVersion: kafka.strimzi.io/v1
        kind: KafkaTopic
        metadata:
          name: orders
        spec:
          partitions: 12

  - id: strimzi-user-v1
    summary: In KafkaUser v1 each access rule has a list of operations.
    kinds: KafkaUser
    from: *all
    to: *newer
    old-body: {"spec.authorization.acls[].operation": {is: present}}
    steps:
      - *spec
      - to: kafka.strimzi.io/v1
        each: spec.authorization.acls[]
        steps:
          - if: {operation: {is: present}, operations: {is: empty}}
            move: {from: operation, to: operations, at: end}
          - drop: operation
    example:
      before: |
        apiVersion: kafka.strimzi.io/v1beta2
        kind: KafkaUser
        metadata:
          name: shop
        spec:
          authorization:
            type: simple
            acls:
              - resource:
                  type: topic
                  name: orders
                operation: Read
      after: |
        apiVersion: kafka.strimzi.io/v1
        kind: KafkaUser
        metadata:
          name: shop
        spec:
          authorization:
            type: simple
            acls:
              - resource:
                  type: topic
                  name: orders
                operations:
                  - Read

  - id: strimzi-connector-v1
    summary: KafkaConnector v1 has a state instead of `pause`.
    kinds: KafkaConnector
    from: kafka.strimzi.io/v1beta2
    to: kafka.strimzi.io/v1
    old-body: {spec.pause: {is: present}}
    steps:
      - if: {spec.pause: true, spec.state: {is: absent}}
        steps:
          - move: {from: spec.pause, to: spec.state}
          - set: {path: spec.state, value: paused}
      - drop: spec.pause
    example:
      before: |
        apiVersion: kafka.strimzi.io/v1beta2
        kind: KafkaConnector
        metadata:
          name: export
        spec:
          class: FileStreamSink
          pause: true
      after: |
        apiVersion: kafka.strimzi.io/v1
        kind: KafkaConnector
        metadata:
          name: export
        spec:
          class: FileStreamSink
          state: paused

  - id: strimzi-nodepool-v1
    summary: KafkaNodePool v1 has no storage overrides.
    kinds: KafkaNodePool
    from: kafka.strimzi.io/v1beta2
    to: kafka.strimzi.io/v1
    steps:
      - each: [spec.storage.overrides, "spec.storage.volumes[].overrides"]
        steps:
          - manual: {say: Storage overrides are gone., next: Use one node pool for each storage class.}
    example:
      before: |
        apiVersion: kafka.strimzi.io/v1beta2
        kind: KafkaNodePool
        metadata:
          name: brokers
        spec:
          replicas: 3
          roles:
            - broker
          storage:
            type: ephemeral
      after: |
        apiVersion: kafka.strimzi.io/v1
        kind: KafkaNodePool
        metadata:
          name: brokers
        spec:
          replicas: 3
          roles:
            - broker
          storage:
            type: ephemeral

  - id: strimzi-connect-v1
    summary: KafkaConnect v1 has fields for its group and its topics, and needs them and the replicas written out.
    kinds: KafkaConnect
    from: kafka.strimzi.io/v1beta2
    to: kafka.strimzi.io/v1
    complete: &complete {spec.bootstrapServers: {is: present}}
    steps:
      - &oauth
        if: {spec.authentication.type: oauth}
        manual: {at: spec.authentication, say: The authentication type oauth is gone., next: Write it as the type `custom`.}
      - &tracing
        if: {spec.tracing.type: jaeger}
        steps:
          - note: {at: spec.tracing, say: "Jaeger tracing no longer had an effect, and is dropped.", next: Use the type opentelemetry.}
          - drop: spec.tracing
      - each: spec
        steps:
          - if: {externalConfiguration: {is: present}}
            manual:
              at: externalConfiguration
              say: externalConfiguration is gone.
              next: Put its variables and volumes into `template`, and change the paths that connectors read to /mnt.
          - pin: {path: replicas, value: 3, why: required, before: bootstrapServers}
          - move: {from: 'config."group.id"', to: groupId, before: config}
          - move: {from: 'config."config.storage.topic"', to: configStorageTopic, before: config}
          - move: {from: 'config."status.storage.topic"', to: statusStorageTopic, before: config}
          - move: {from: 'config."offset.storage.topic"', to: offsetStorageTopic, before: config}
          - pin: {path: groupId, value: connect-cluster, why: required, before: config}
          - pin: {path: configStorageTopic, value: connect-cluster-configs, why: required, before: config}
          - pin: {path: statusStorageTopic, value: connect-cluster-status, why: required, before: config}
          - pin: {path: offsetStorageTopic, value: connect-cluster-offsets, why: required, before: config}
          - move: {from: build.output.additionalKanikoOptions, to: build.output.additionalBuildOptions}
          - drop: template.deployment
    example:
      before: |
        apiVersion: kafka.strimzi.io/v1beta2
        kind: KafkaConnect
        metadata:
          name: shop
        spec:
          bootstrapServers: kafka:9092
          config:
            group.id: shop
            key.converter: StringConverter
      after: |
        apiVersion: kafka.strimzi.io/v1
        kind: KafkaConnect
        metadata:
          name: shop
        spec:
          replicas: 3
          bootstrapServers: kafka:9092
          groupId: shop
          configStorageTopic: connect-cluster-configs
          statusStorageTopic: connect-cluster-status
          offsetStorageTopic: connect-cluster-offsets
          config:
            key.converter: StringConverter

  - id: strimzi-bridge-v1
    summary: KafkaBridge v1 needs its replicas written out.
    kinds: KafkaBridge
    from: kafka.strimzi.io/v1beta2
    to: kafka.strimzi.io/v1
    complete: *complete
    steps:
      - *oauth
      - *tracing
      - if: {spec.enableMetrics: true}
        manual: {at: spec.enableMetrics, say: enableMetrics is gone., next: Set spec.metricsConfig instead.}
      - drop: spec.enableMetrics
      - pin: {path: spec.replicas, value: 1, why: required, before: bootstrapServers}
    example:
      before: |
        apiVersion: kafka.strimzi.io/v1beta2
        kind: KafkaBridge
        metadata:
          name: shop
        spec:
          bootstrapServers: kafka:9092
      after: |
        apiVersion: kafka.strimzi.io/v1
        kind: KafkaBridge
        metadata:
          name: shop
        spec:
          replicas: 1
          bootstrapServers: kafka:9092

  - id: strimzi-cluster
    summary: Kafka and KafkaMirrorMaker2 v1 change how a cluster is laid out.
    kinds: [Kafka, KafkaMirrorMaker2]
    from: *all
    advice: >-
      Move a Kafka to KRaft and node pools first, and replace its oauth, keycloak and opa settings. In a KafkaMirrorMaker2,
      `target` and mirrors[].source replace `clusters`. Strimzi's v1-api-conversion tool does part of this.
    example:
      before: |
        apiVersion: kafka.strimzi.io/v1beta2
        kind: Kafka
        metadata:
          name: shop
        spec:
          zookeeper:
            replicas: 3

  - id: strimzi-early
    summary: Strimzi's Connect and Bridge kinds had other shapes before v1beta2.
    kinds: [KafkaConnect, KafkaConnector, KafkaBridge]
    from: [kafka.strimzi.io/v1alpha1, kafka.strimzi.io/v1beta1]
    advice: Convert it to v1beta2 with the api-conversion tool of Strimzi 0.22, and run kubefix again.
    example:
      before: |
        apiVersion: kafka.strimzi.io/v1beta1
        kind: KafkaConnect
        metadata:
          name: shop
        spec:
          bootstrapServers: kafka:9092

  - id: strimzi-withdrawn
    summary: KafkaMirrorMaker and KafkaConnectS2I were withdrawn.
    kinds: [KafkaMirrorMaker, KafkaConnectS2I]
    from: *all
    advice: Write a KafkaMirrorMaker2, or a KafkaConnect with spec.build.
    example:
      before: |
        apiVersion: kafka.strimzi.io/v1beta2
        kind: KafkaMirrorMaker
        metadata:
          name: shop
        spec:
          replicas: 1
