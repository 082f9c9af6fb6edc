apiVersion: kubernetes.crossplane.io/v1alpha2
kind: Object
metadata:
  name: budget
spec:
  forProvider:
    manifest:
      apiVersion: policy/v1beta1
      kind: PodDisruptionBudget
      spec:
        minAvailable: 1
        selector: {matchLabels: {app: web}}
