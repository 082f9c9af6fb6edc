apiVersion: cert-manager.io/v1alpha2
kind: Certificate
metadata:
  name: ca
spec:
  secretName: ca
  commonName: Example Root CA
  isCA: true
  keySize: 4096
  issuerRef: {name: self-signed}
