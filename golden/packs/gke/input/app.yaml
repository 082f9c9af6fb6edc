apiVersion: cloud.google.com/v1beta1
kind: BackendConfig
metadata:
  name: web
spec:
  timeoutSec: 60
---
apiVersion: networking.gke.io/v1beta2
kind: ManagedCertificate
metadata:
  name: web
spec:
  domains: [example.com]
---
apiVersion: networking.gke.io/v1beta1
kind: FrontendConfig
metadata:
  name: has-no-v1
---
apiVersion: v1
kind: Service
metadata:
  name: web
  annotations:
    beta.cloud.google.com/backend-config: '{"default": "web"}'
