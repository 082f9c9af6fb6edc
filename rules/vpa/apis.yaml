format: 1
project: vpa
apis:
  - {api: poc.autoscaling.k8s.io/v1alpha1, kinds: &kinds [VerticalPodAutoscaler, VerticalPodAutoscalerCheckpoint], removed: "0.3"}
  - {api: autoscaling.k8s.io/v1beta1, kinds: *kinds, removed: "0.5"}
  - {api: autoscaling.k8s.io/v1beta2, kinds: *kinds, deprecated: "0.13", removed: "1.3"}
  - {api: autoscaling.k8s.io/v1, kinds: *kinds, introduced: "0.7"}
