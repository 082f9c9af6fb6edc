apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata:
  name: rollouts.example.com
spec:
  group: example.com
  names:
    kind: Rollout
    plural: rollouts
  scope: Namespaced
  version: v1alpha1
---
apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata:
  name: experiments.example.com
spec:
  group: example.com
  names:
    kind: Experiment
    plural: experiments
  scope: Namespaced
  preserveUnknownFields: true
  version: v1alpha1
