apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata:
  name: fleet
spec:
  interval: 1m
  url: https://example.com/fleet.git
  # for the old server
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: apps
spec:
  interval: 10m
  prune: true
  sourceRef:
    apiVersion: source.toolkit.fluxcd.io/v1
    kind: GitRepository
    name: fleet
  patches:
    - patch: |
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: web
        spec:
          minReadySeconds: 5
    - patch: '[{"op": "remove", "path": "/spec/replicas"}]'
      target: {kind: Deployment}
    - target: {kind: Deployment, name: web}
      patch: |
        - op: add
          path: /metadata/labels/enabled
          value: 'on'
    # More memory in production.
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: web
spec:
  interval: 5m
  chart:
    spec:
      chart: web
      valuesFiles:
        - values.yaml
        - values-prod.yaml
      sourceRef: {kind: HelmRepository, name: charts}
---
apiVersion: notification.toolkit.fluxcd.io/v1beta3
kind: Alert
metadata:
  name: failures
spec:
  providerRef: {name: chat}
  eventSources:
    - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, name: "*"}
    - {kind: Kustomization, name: "*"}
---
apiVersion: image.toolkit.fluxcd.io/v1beta1
kind: ImageUpdateAutomation
metadata:
  name: fleet
spec:
  interval: 30m
  sourceRef: {kind: GitRepository, name: fleet}
  git:
    commit:
      author: {email: flux@example.com}
      messageTemplate: "{{range .Updated.Images}}{{println .}}{{end}}"
---
apiVersion: helm.fluxcd.io/v1
kind: HelmRelease
metadata:
  name: legacy
