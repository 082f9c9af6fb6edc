apiVersion: certmanager.k8s.io/v1alpha1
kind: Certificate
metadata:
  name: web
spec:
  secretName: web-tls
  commonName: example.com
  dnsNames:
    - www.example.com
  organization:
    - Example
  keyAlgorithm: ecdsa # for the old load balancer
  keySize: 256
  issuerRef:
    name: ca
    group: certmanager.k8s.io
---
apiVersion: certmanager.k8s.io/v1alpha1
kind: ClusterIssuer
metadata:
  name: no-solvers
spec:
  acme:
    server: https://acme.example.com/directory
    privateKeySecretRef: {name: account}
    http01: {}
---
apiVersion: cert-manager.io/v1alpha3
kind: Issuer
metadata:
  name: acme
spec:
  acme:
    server: https://acme.example.com/directory
    privateKeySecretRef: {name: account}
    solvers:
      - dns01:
          clouddns:
            project: shop
---
apiVersion: cert-manager.io/v1beta1
kind: Certificate
metadata:
  name: client
spec:
  secretName: client-tls
  uriSANs: ["spiffe://example.com/client"]
  issuerRef: {name: external, group: issuers.example.com}
---
# The version was changed by hand.
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: half
spec:
  secretName: half-tls
  commonName: half
  keyEncoding: pkcs8
  privateKey:
    rotationPolicy: Always
  issuerRef: {name: ca}
---
apiVersion: v1
kind: Namespace
metadata:
  name: cert-manager
  labels:
    certmanager.k8s.io/disable-validation: "true"
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
  annotations:
    certmanager.k8s.io/cluster-issuer: acme # production
    certmanager.k8s.io/acme-challenge-type: http01
    certmanager.k8s.io/acme-http01-edit-in-place: "true"
