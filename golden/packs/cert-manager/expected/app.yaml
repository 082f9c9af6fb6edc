apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: web
spec:
  secretName: web-tls
  commonName: example.com
  dnsNames:
    - example.com
    - www.example.com
  subject:
    organizations:
      - Example
  privateKey:
    algorithm: ECDSA # for the old load balancer
    size: 256
  issuerRef:
    name: ca
    group: cert-manager.io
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
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: acme
spec:
  acme:
    server: https://acme.example.com/directory
    privateKeySecretRef: {name: account}
    solvers:
      - dns01:
          cloudDNS:
            project: shop
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: client
spec:
  secretName: client-tls
  uris: ["spiffe://example.com/client"]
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
  privateKey:
    rotationPolicy: Always
    encoding: PKCS8
  issuerRef: {name: ca}
---
apiVersion: v1
kind: Namespace
metadata:
  name: cert-manager
  labels:
    cert-manager.io/disable-validation: "true"
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
  annotations:
    cert-manager.io/cluster-issuer: acme # production
    certmanager.k8s.io/acme-challenge-type: http01
    acme.cert-manager.io/http01-edit-in-place: "true"
