apiVersion: cert-manager.io/v1alpha2
kind: Certificate
metadata:
  name: shop
spec:
  secretName: shop-tls
  keyAlgorithm: ecdsa # for the old load balancer
  keySize: 256
  dnsNames:
    - shop.example.com
  issuerRef:
    name: acme
