image: {repository: k8s.gcr.io/kube-state-metrics/kube-state-metrics}
