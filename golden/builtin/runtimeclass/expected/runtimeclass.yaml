apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata:
  name: sandbox
handler: runsc # gVisor
overhead:
  podFixed:
    cpu: 250m
