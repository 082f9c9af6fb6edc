format: 1
project: keda
apis:
  - {api: keda.k8s.io/v1alpha1, kinds: [ScaledObject, TriggerAuthentication], removed: "2.0"}
  - {api: keda.sh/v1alpha1, kinds: [ScaledObject, ScaledJob, TriggerAuthentication], introduced: "2.0"}
