apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: shop
spec:
  healthChecks:
    - {apiVersion: apps/v1, kind: Deployment, name: shop}
  patches:
    - target:
        group: networking.k8s.io
        kind: Ingress
      patch: |
        - op: replace
          path: /spec/defaultBackend/service/name
          value: shop-eu
    - patch: |
        apiVersion: batch/v1
        kind: CronJob
        metadata:
          name: report
        spec:
          suspend: true
