format: 1
project: prometheus-operator
apis:
  - {api: monitoring.coreos.com/v1alpha1, kinds: &first [Prometheus, Alertmanager, ServiceMonitor], removed: "0.12"}
  - {api: monitoring.coreos.com/v1, kinds: *first, introduced: "0.12"}
  # v1alpha1 is what is stored. v1beta1 is served only where the conversion webhook is installed.
  - {api: monitoring.coreos.com/v1alpha1, kinds: AlertmanagerConfig, introduced: "0.43"}
  - {api: monitoring.coreos.com/v1beta1, kinds: AlertmanagerConfig, introduced: "0.57"}
