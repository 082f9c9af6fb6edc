format: 1
project: grafana-operator
rules:
  - id: grafana-instance
    summary: In Grafana Operator 5 a Grafana has overrides for its Deployment and Service, and selects no dashboards.
    kinds: Grafana
    from: integreatly.org/v1alpha1
    advice: >-
      Write it again in grafana.integreatly.org/v1beta1, with every value under `config` as a string, and with a label
      that its dashboards and data sources can select. It is a new instance, so move the data that you keep.
    example:
      before: |
        apiVersion: integreatly.org/v1alpha1
        kind: Grafana
        metadata:
          name: main

  - id: grafana-content
    summary: In Grafana Operator 5 a dashboard, data source or folder selects its Grafana, and not the other way round.
    kinds: [GrafanaDashboard, GrafanaDataSource, GrafanaFolder]
    from: integreatly.org/v1alpha1
    advice: >-
      Write it in grafana.integreatly.org/v1beta1, with an instanceSelector for the labels of your Grafana, and with
      allowCrossNamespaceImport if that is in another namespace. A dashboard's customFolderName is now `folder`. Each
      item of `datasources` becomes the `datasource` of a GrafanaDatasource of its own.
    example:
      before: |
        apiVersion: integreatly.org/v1alpha1
        kind: GrafanaDashboard
        metadata:
          name: orders

  - id: grafana-notification-channel
    summary: Notification channels went with Grafana's old alerting.
    kinds: GrafanaNotificationChannel
    from: integreatly.org/v1alpha1
    advice: Write a GrafanaContactPoint, and route alerts to it with a GrafanaNotificationPolicy.
    example:
      before: |
        apiVersion: integreatly.org/v1alpha1
        kind: GrafanaNotificationChannel
        metadata:
          name: pager
