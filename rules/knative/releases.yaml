format: 1
project: knative
releases:
  - {label: [app.kubernetes.io/version, serving.knative.dev/release]}
  - {url: knative/serving}
  - {kind: KnativeServing, field: spec.version}
