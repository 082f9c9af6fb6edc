format: 1
rules:
  - id: widget-v1
    summary: Widget moved to widgets.acme.io, and size is now scale.replicas.
    kinds: Widget
    from: acme.internal/v1alpha1
    to: widgets.acme.io/v1
    retired: true
    steps:
      - move: {from: spec.size, to: spec.scale.replicas}
    example:
      before: "{apiVersion: acme.internal/v1alpha1, kind: Widget, spec: {size: 3}}"
      after: "{apiVersion: widgets.acme.io/v1, kind: Widget, spec: {scale: {replicas: 3}}}"
