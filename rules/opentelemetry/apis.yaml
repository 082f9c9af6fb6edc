format: 1
project: opentelemetry
# The releases are those of the OpenTelemetry Operator.
apis:
  - {api: opentelemetry.io/v1alpha1, kinds: OpenTelemetryCollector, deprecated: "0.99"}
  - {api: opentelemetry.io/v1beta1, kinds: OpenTelemetryCollector, introduced: "0.99"}
