apiVersion: v1
kind: Namespace
metadata:
  name: storefront
---
apiVersion: v1
kind: Pod
metadata:
  name: web
  namespace: storefront
spec:
  securityContext:
    runAsNonRoot: true
    seccompProfile: {type: RuntimeDefault}
  containers:
    - name: web
      image: registry.example/web:1.4
      securityContext:
        allowPrivilegeEscalation: false
