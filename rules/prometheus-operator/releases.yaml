format: 1
project: prometheus-operator
releases:
  - {chart: kube-prometheus-stack, versions: {"9.3": "0.38", "11.0": "0.43", "36.0": "0.57"}}
  - {image: [prometheus-operator/prometheus-operator, coreos/prometheus-operator]}
  - {url: prometheus-operator/prometheus-operator}
  - {label: operator.prometheus.io/version}
