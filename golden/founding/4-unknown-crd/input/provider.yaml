apiVersion: secrets-store.csi.x-k8s.io/v1
kind: SecretProviderClass
metadata:
  name: vault-keys
spec:
  provider: azure
  parameters:
    keyvaultName: shop
    objects:  |
      array:
        - |
          objectName: database-password
          objectType: secret
        - |
          objectName: signing-key
          objectType: key
