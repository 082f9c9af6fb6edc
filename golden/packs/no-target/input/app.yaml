apiVersion: traefik.containo.us/v1alpha1
kind: TLSOption
metadata:
  name: modern
---
apiVersion: traefik.containo.us/v1alpha1
kind: Middleware
metadata:
  name: compress
---
apiVersion: v1
kind: Secret
metadata:
  name: web-tls
  annotations:
    certmanager.k8s.io/issuer-name: ca
---
apiVersion: cert-manager.io/v1alpha2
kind: Issuer
metadata:
  name: ca
spec:
  selfSigned: {}
---
apiVersion: kyverno.io/v2
kind: GlobalContextEntry
metadata:
  name: fine
