format: 1
project: opentelemetry
rules:
  - id: opentelemetry-collector
    summary: In v1beta1 a collector's config is a mapping, and its target allocator has label selectors.
    kinds: OpenTelemetryCollector
    from: opentelemetry.io/v1alpha1
    to: opentelemetry.io/v1beta1
    complete: {spec.config: {is: present}}
    steps:
      - each: spec.config
        steps:
          - call: {name: embedded-yaml, sections: [receivers, processors, exporters, connectors, extensions, protocols, scrapers]}
      - move: {from: spec.minReplicas, to: spec.autoscaler.minReplicas}
      - move: {from: spec.maxReplicas, to: spec.autoscaler.maxReplicas}
      - move: {from: spec.updateStrategy, to: spec.daemonSetUpdateStrategy}
      - each: spec.targetAllocator.prometheusCR
        steps:
          - move: {from: podMonitorSelector, to: podMonitorSelector.matchLabels}
          - move: {from: serviceMonitorSelector, to: serviceMonitorSelector.matchLabels}
          # No selector meant every monitor, and now means none.
          - pin: {path: podMonitorSelector, value: {}, why: required}
          - pin: {path: serviceMonitorSelector, value: {}, why: required}
    example:
      before: |
        apiVersion: opentelemetry.io/v1alpha1
        kind: OpenTelemetryCollector
        metadata:
          name: traces
        spec:
          maxReplicas: 4
          config: |
            receivers:
              otlp:
                protocols:
                  grpc: # on port 4317
            exporters:
              debug:
            service:
              pipelines:
                traces: {receivers: [otlp], exporters: [debug]}
      after: |
        apiVersion: opentelemetry.io/v1beta1
        kind: OpenTelemetryCollector
        metadata:
          name: traces
        spec:
          autoscaler:
            maxReplicas: 4
          config:
            receivers:
              otlp:
                protocols:
                  grpc: {} # on port 4317
            exporters:
              debug: {}
            service:
              pipelines:
                traces: {receivers: [otlp], exporters: [debug]}
