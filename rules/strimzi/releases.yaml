format: 1
project: strimzi
releases:
  - {chart: strimzi-kafka-operator}
  - {image: strimzi/operator}
  - {url: strimzi/strimzi-kafka-operator}
