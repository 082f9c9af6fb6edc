format: 1
project: knative
# The releases are those of Knative Serving.
apis:
  - api: [serving.knative.dev/v1alpha1, serving.knative.dev/v1beta1]
    kinds: &kinds [Service, Route, Configuration, Revision]
    removed: "0.19"
  - {api: serving.knative.dev/v1, kinds: *kinds, introduced: "0.9"}
  # Knative went from 0.26 to 1.0, so its module version 0.39 is the release 1.12.
  - {api: serving.knative.dev/v1alpha1, kinds: DomainMapping, deprecated: "1.11", removed: "1.12"}
  - {api: serving.knative.dev/v1beta1, kinds: DomainMapping, introduced: "0.24"}
