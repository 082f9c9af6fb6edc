apiVersion: certmanager.k8s.io/v1alpha1
kind: Certificate
metadata:
  name: ca
spec:
  secretName: ca
  commonName: Example Root CA
  isCA: true
  keySize: 4096
  issuerRef: {name: self-signed}
