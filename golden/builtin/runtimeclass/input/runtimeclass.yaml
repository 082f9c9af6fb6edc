apiVersion: node.k8s.io/v1alpha1
kind: RuntimeClass
metadata:
  name: sandbox
spec:
  runtimeHandler: runsc # gVisor
  overhead:
    podFixed:
      cpu: 250m
