format: 1
project: flux
rules:
  - id: flux-references
    summary: Flux's objects may name the apiVersion of their sources and of what they watch.
    kinds: [Kustomization, HelmRelease, HelmChart, ImageUpdateAutomation, Receiver, Alert]
    groups: [kustomize.toolkit.fluxcd.io, helm.toolkit.fluxcd.io, source.toolkit.fluxcd.io, image.toolkit.fluxcd.io,
      notification.toolkit.fluxcd.io]
    steps:
      - each: [spec.sourceRef, spec.chart.spec.sourceRef, spec.chartRef, "spec.resources[]", "spec.eventSources[]"]
        steps:
          - follow: {api-version: apiVersion}
    example:
      before: |
        apiVersion: notification.toolkit.fluxcd.io/v1
        kind: Receiver
        metadata:
          name: push
        spec:
          type: github
          secretRef:
            name: token
          resources:
            - apiVersion: source.toolkit.fluxcd.io/v1beta2
              kind: GitRepository
              name: fleet
      after: |
        apiVersion: notification.toolkit.fluxcd.io/v1
        kind: Receiver
        metadata:
          name: push
        spec:
          type: github
          secretRef:
            name: token
          resources:
            - apiVersion: source.toolkit.fluxcd.io/v1
              kind: GitRepository
              name: fleet
