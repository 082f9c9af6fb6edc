# Synced from Doppler.
apiVersion: secrets.com/v1alpha1 # the operator's CRD
kind: DopplerSecret
metadata:
  name: billing-doppler-secret
  namespace: doppler-operator-system
spec:
  tokenSecret:
    name: billing-token
  managedSecret:
    name: billing
    namespace: billing
