image: {repository: registry.k8s.io/kube-state-metrics/kube-state-metrics}
