format: 1
project: opentelemetry
releases:
  - {chart: opentelemetry-operator, versions: {"0.1": "0.27", "0.58": "0.99"}}
  - {image: opentelemetry-operator/opentelemetry-operator}
  - {url: open-telemetry/opentelemetry-operator}
