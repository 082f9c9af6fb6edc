apiVersion: opentelemetry.io/v1beta1
kind: OpenTelemetryCollector
metadata:
  name: nodes
spec:
  config:
    receivers:
      hostmetrics:
        scrapers:
          cpu: {}
          memory: {}

    # Straight to the gateway.
    exporters:
      otlp: {endpoint: "${env:GATEWAY}:4317"}
    service:
      pipelines:
        metrics: {receivers: [hostmetrics], exporters: [otlp]}
  mode: daemonset
  daemonSetUpdateStrategy:
    type: OnDelete
