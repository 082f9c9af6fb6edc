apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: vault
spec:
  parentRefs:
  - name: public
  hostnames:
  - vault.example.com
  rules:
  - matches:
    - path:
        type: PathPrefix
        value: /
    backendRefs:
    - name: vault
      port: 80
---
apiVersion: gateway.networking.k8s.io/v1
kind: BackendTLSPolicy
metadata:
  name: vault-vault
spec:
  targetRefs:
  - group: ""
    kind: Service
    name: vault
  validation:
    hostname: vault.internal
    caCertificateRefs:
    - group: ""
      kind: Secret
      name: vault-ca
