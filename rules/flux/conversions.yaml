format: 1
project: flux
rules:
  - id: flux-source-v1
    summary: Flux's sources moved to v1, without a few fields that had no effect.
    kinds: [GitRepository, HelmRepository, HelmChart, Bucket, OCIRepository]
    from: [source.toolkit.fluxcd.io/v1beta1, source.toolkit.fluxcd.io/v1beta2]
    to: [source.toolkit.fluxcd.io/v1, source.toolkit.fluxcd.io/v1beta2]
    old-body: [{spec.gitImplementation: {is: present}}, {spec.valuesFile: {is: present}}]
    steps:
      - &durations
        each: [spec.interval, spec.retryInterval, spec.timeout]
        steps:
          - if: {.: {is: literal, not: {matches: '^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$'}}}
            manual: {say: "{key} must now be written in ms, s, m and h.", next: Write it like 1h30m.}
      - if: {spec.timeout: {is: literal, matches: h}}
        manual: {at: spec.timeout, say: A source's timeout no longer takes hours., next: Write it in minutes.}
      - to: source.toolkit.fluxcd.io/v1
        steps:
          - if: {kind: GitRepository}
            steps:
              - if: {$patch: false, spec.verify: {is: present}, spec.verify.secretRef: {is: absent}}
                manual: {at: spec.verify, say: verify now needs a secretRef., next: Name the Secret with the public keys.}
              - drop: spec.gitImplementation
          - if: {kind: [GitRepository, Bucket, HelmChart]}
            drop: spec.accessFrom
          - if: {kind: HelmChart}
            move: {from: spec.valuesFile, to: spec.valuesFiles, at: start}
    example:
      before: |
        apiVersion: source.toolkit.fluxcd.io/v1beta2
        kind: GitRepository
        metadata:
          name: fleet
        spec:
          interval: 1m
          url: https://example.com/fleet.git
          gitImplementation: go-git
      after: |
        apiVersion: source.toolkit.fluxcd.io/v1
        kind: GitRepository
        metadata:
          name: fleet
        spec:
          interval: 1m
          url: https://example.com/fleet.git

  - id: flux-kustomization-v1
    summary: Flux's Kustomization moved to v1, which has one list for all patches.
    kinds: Kustomization
    from: [kustomize.toolkit.fluxcd.io/v1beta1, kustomize.toolkit.fluxcd.io/v1beta2]
    to: [kustomize.toolkit.fluxcd.io/v1, kustomize.toolkit.fluxcd.io/v1beta2]
    old-body:
      - spec.validation: {is: present}
      - spec.patchesStrategicMerge: {is: present}
      - spec.patchesJson6902: {is: present}
    steps:
      - *durations
      - to: kustomize.toolkit.fluxcd.io/v1
        each: spec
        steps:
          - drop: validation
          - if: {targetNamespace: {is: present}, patchesJson6902: {mentions: namespace}}
            unsafe:
              at: patchesJson6902
              say: A JSON patch ran after targetNamespace was applied, and now runs before.
              next: Compare the output of `flux build kustomization` before and after.
          - &patches
            steps:
              - each: patchesStrategicMerge[]
                steps:
                  - embed: .
                  - move: {from: ., to: patch}
              - embed: patchesJson6902[].patch
              - move: {from: patchesStrategicMerge, to: patches, at: start}
              - move: {from: patchesJson6902, to: patches, at: end}
    example:
      before: |
        apiVersion: kustomize.toolkit.fluxcd.io/v1beta2
        kind: Kustomization
        metadata:
          name: apps
        spec:
          interval: 10m
          prune: true
          validation: client
          sourceRef:
            kind: GitRepository
            name: fleet
          patchesJson6902:
            - target:
                kind: Deployment
                name: web
              patch:
                - op: replace
                  path: /spec/replicas
                  value: 3
      after: |
        apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata:
          name: apps
        spec:
          interval: 10m
          prune: true
          sourceRef:
            kind: GitRepository
            name: fleet
          patches:
            - target:
                kind: Deployment
                name: web
              patch: |
                - op: replace
                  path: /spec/replicas
                  value: 3

  - id: flux-helmrelease-v2
    summary: HelmRelease moved to v2, which has one list for values files and one for patches.
    kinds: HelmRelease
    from: [helm.toolkit.fluxcd.io/v2beta1, helm.toolkit.fluxcd.io/v2beta2]
    to: [helm.toolkit.fluxcd.io/v2, helm.toolkit.fluxcd.io/v2beta2]
    old-body:
      - spec.chart.spec.valuesFile: {is: present}
      - spec.postRenderers[].kustomize.patchesStrategicMerge: {is: present}
      - spec.postRenderers[].kustomize.patchesJson6902: {is: present}
    steps:
      - *durations
      - to: helm.toolkit.fluxcd.io/v2
        steps:
          - move: {from: spec.chart.spec.valuesFile, to: spec.chart.spec.valuesFiles, at: start}
          - each: spec.postRenderers[].kustomize
            steps: [*patches]
    example:
      before: |
        apiVersion: helm.toolkit.fluxcd.io/v2beta1
        kind: HelmRelease
        metadata:
          name: web
        spec:
          interval: 10m
          chart:
            spec:
              chart: web
              valuesFile: values-prod.yaml
              sourceRef:
                kind: HelmRepository
                name: charts
      after: |
        apiVersion: helm.toolkit.fluxcd.io/v2
        kind: HelmRelease
        metadata:
          name: web
        spec:
          interval: 10m
          chart:
            spec:
              chart: web
              valuesFiles:
              - values-prod.yaml
              sourceRef:
                kind: HelmRepository
                name: charts

  - id: flux-notification
    summary: Receiver moved to v1, and Alert and Provider to v1beta3, unchanged.
    kinds: [Receiver, Alert, Provider]
    from: [notification.toolkit.fluxcd.io/v1beta1, notification.toolkit.fluxcd.io/v1beta2]
    to: [notification.toolkit.fluxcd.io/v1, notification.toolkit.fluxcd.io/v1beta3, notification.toolkit.fluxcd.io/v1beta2]
    steps:
      - if: {spec.timeout: {is: literal, not: {matches: '^([0-9]+(\.[0-9]+)?(ms|s|m))+$'}}}
        manual: {at: spec.timeout, say: "timeout must now be written in ms, s and m.", next: Write it like 1m30s.}
    example:
      before: |
        apiVersion: notification.toolkit.fluxcd.io/v1beta1
        kind: Provider
        metadata:
          name: chat
        spec:
          type: slack
          channel: alerts
      after: |
        apiVersion: notification.toolkit.fluxcd.io/v1beta3
        kind: Provider
        metadata:
          name: chat
        spec:
          type: slack
          channel: alerts

  - id: flux-image-v1
    summary: Flux's image automation moved to v1, where commit messages have other data.
    kinds: [ImageRepository, ImagePolicy, ImageUpdateAutomation]
    from: [image.toolkit.fluxcd.io/v1beta1, image.toolkit.fluxcd.io/v1beta2]
    to: [image.toolkit.fluxcd.io/v1, image.toolkit.fluxcd.io/v1beta2]
    steps:
      - *durations
      - to: image.toolkit.fluxcd.io/v1
        steps:
          - if: {spec.git.commit.messageTemplate: {mentions: '\.Updated\b|\.Changed\.ImageResult\b'}}
            manual:
              at: spec.git.commit.messageTemplate
              say: A commit message that uses .Updated or .Changed.ImageResult fails from Flux 2.7.
              next: Write it with .Changed.FileChanges, .Changed.Objects or .Changed.Changes, and run kubefix again.
          - if: {spec.image: {mentions: 'amazonaws\.com|azurecr\.io|gcr\.io|pkg\.dev'}, spec.provider: {is: absent}, spec.secretRef: {is: absent}}
            note:
              at: spec.image
              say: From Flux 2.7 the controller no longer logs in to a cloud registry by its own flags.
              next: Set spec.provider to aws, azure or gcp if the registry is private.
    example:
      before: |
        apiVersion: image.toolkit.fluxcd.io/v1beta2
        kind: ImageRepository
        metadata:
          name: web
        spec:
          image: example.com/web
          interval: 5m
      after: |
        apiVersion: image.toolkit.fluxcd.io/v1
        kind: ImageRepository
        metadata:
          name: web
        spec:
          image: example.com/web
          interval: 5m

  - id: flux-alpha
    summary: Flux's alpha APIs had other shapes.
    kinds: [GitRepository, HelmRepository, HelmChart, Bucket, Kustomization, HelmRelease, Receiver, Alert, Provider,
      ImageRepository, ImagePolicy, ImageUpdateAutomation]
    from: [source.toolkit.fluxcd.io/v1alpha1, kustomize.toolkit.fluxcd.io/v1alpha1, helm.toolkit.fluxcd.io/v2alpha1,
      notification.toolkit.fluxcd.io/v1alpha1, image.toolkit.fluxcd.io/v1alpha1, image.toolkit.fluxcd.io/v1alpha2]
    advice: Write the object again for the current version; `flux create --export` prints one to start from.
    example:
      before: |
        apiVersion: image.toolkit.fluxcd.io/v1alpha1
        kind: ImageUpdateAutomation
        metadata:
          name: fleet
        spec:
          interval: 1m

  - id: flux-helm-operator
    summary: The Helm operator of Flux 1 is another product than Flux's helm-controller.
    kinds: [HelmRelease, FluxHelmRelease]
    from: [helm.fluxcd.io/v1, flux.weave.works/v1beta1, helm.integrations.flux.weave.works/v1alpha2]
    advice: >-
      Write a HelmRepository or GitRepository for the chart, and a helm.toolkit.fluxcd.io HelmRelease with the same
      releaseName. Stop the old operator before you delete its object, or it uninstalls the release.
    example:
      before: |
        apiVersion: helm.fluxcd.io/v1
        kind: HelmRelease
        metadata:
          name: web
        spec:
          chart:
            repository: https://charts.example.com
            name: web
