apiVersion: policy/v1beta1
kind: PodSecurityPolicy
metadata:
  name: alone
spec:
  privileged: true
