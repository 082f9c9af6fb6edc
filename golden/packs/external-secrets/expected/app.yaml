apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata:
  name: database
spec:
  secretStoreRef: {name: cluster}
  dataFrom:
    - extract:
        key: shop/database # all of its properties
        conversionStrategy: Unicode
---
apiVersion: external-secrets.io/v1
kind: SecretStore
metadata:
  name: cluster
spec:
  provider:
    kubernetes:
      auth:
        serviceAccount:
          name: reader
---
apiVersion: external-secrets.io/v1alpha1
kind: ExternalSecret
metadata:
  name: templated
spec:
  secretStoreRef: {name: cluster}
  target:
    template:
      data:
        url: "{{ .host | toString }}"
---
apiVersion: external-secrets.io/v1alpha1
kind: PushSecret
metadata:
  name: stays
