apiVersion: cert-manager.io/v1alpha2
kind: Issuer
metadata:
  name: ca
spec:
  selfSigned: {}
