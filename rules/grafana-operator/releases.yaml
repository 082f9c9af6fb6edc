format: 1
project: grafana-operator
releases:
  - {chart: grafana-operator}
  - {chart: grafana-operator, from: bitnami, versions: {}}
  - {image: [grafana/grafana-operator, grafana-operator/grafana-operator, integreatly/grafana-operator]}
  - {url: grafana/grafana-operator}
