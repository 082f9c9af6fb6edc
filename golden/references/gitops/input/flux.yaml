apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: shop
spec:
  healthChecks:
    - {apiVersion: apps/v1beta2, kind: Deployment, name: shop}
  patches:
    - target:
        group: extensions
        kind: Ingress
      patch: |
        - op: replace
          path: /spec/backend/serviceName
          value: shop-eu
    - patch: |
        apiVersion: batch/v1beta1
        kind: CronJob
        metadata:
          name: report
        spec:
          suspend: true
