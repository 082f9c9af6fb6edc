apiVersion: secrets-store.csi.x-k8s.io/v1
kind: SecretProviderClass
metadata:
  name: database
spec:
  provider: azure
  parameters:
    objects:  |
      array:
        - |
          objectName: password
