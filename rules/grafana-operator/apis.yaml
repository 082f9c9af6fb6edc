format: 1
project: grafana-operator
apis:
  - api: integreatly.org/v1alpha1
    kinds: [Grafana, GrafanaDashboard, GrafanaDataSource, GrafanaFolder, GrafanaNotificationChannel]
    removed: "5.0"
  - {api: grafana.integreatly.org/v1beta1, kinds: [Grafana, GrafanaDashboard, GrafanaDatasource, GrafanaFolder], introduced: "5.0"}
