apiVersion: source.toolkit.fluxcd.io/v1beta1
kind: GitRepository
metadata:
  name: fleet
spec:
  interval: 1m
  url: https://example.com/fleet.git
  gitImplementation: libgit2 # for the old server
---
apiVersion: kustomize.toolkit.fluxcd.io/v1beta2
kind: Kustomization
metadata:
  name: apps
spec:
  interval: 10m
  prune: true
  validation: client
  sourceRef:
    apiVersion: source.toolkit.fluxcd.io/v1beta1
    kind: GitRepository
    name: fleet
  patchesJson6902:
    - target: {kind: Deployment, name: web}
      patch:
        - op: add
          path: /metadata/labels/enabled
          value: "on"
  patches:
    - patch: '[{"op": "remove", "path": "/spec/replicas"}]'
      target: {kind: Deployment}
  patchesStrategicMerge:
    # More memory in production.
    - apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
      spec:
        minReadySeconds: 5
---
apiVersion: helm.toolkit.fluxcd.io/v2beta1
kind: HelmRelease
metadata:
  name: web
spec:
  interval: 5m
  chart:
    spec:
      chart: web
      valuesFile: values.yaml
      valuesFiles:
        - values-prod.yaml
      sourceRef: {kind: HelmRepository, name: charts}
---
apiVersion: notification.toolkit.fluxcd.io/v1beta2
kind: Alert
metadata:
  name: failures
spec:
  providerRef: {name: chat}
  eventSources:
    - {apiVersion: helm.toolkit.fluxcd.io/v2beta1, kind: HelmRelease, name: "*"}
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
