format: 1
project: kustomize
apis:
  - {api: kustomize.config.k8s.io/v1beta1, kinds: Kustomization, use: config}
  - {api: kustomize.config.k8s.io/v1alpha1, kinds: Component, use: config}
rules:
  - id: kustomize-fields
    summary: Kustomize deprecated `bases`, `imageTags`, `env`, `commonLabels` and its two older lists of patches.
    kinds: [Kustomization, Component]
    groups: kustomize.config.k8s.io
    steps:
      - since: "2.1"
        steps:
          - move: {from: bases, to: resources, at: end}
          - move: {from: imageTags, to: images, at: end}
          - each: ["configMapGenerator[]", "secretGenerator[]"]
            steps:
              - move: {from: env, to: envs, at: end}
      - since: "4.1"
        if: {commonLabels: {not: {is: empty}}}
        steps:
          - each: labels[].pairs.*
            steps:
              - if: {$key: {mentions: .}}
                manual:
                  say: Both `labels` and `commonLabels` are set.
                  next: "Add `{pairs: ..., includeSelectors: true}` to `labels` by hand, minding labels that are in both."
          - move: {from: commonLabels, to: commonLabels.pairs}
          # Without this, the selectors would change.
          - set: {path: commonLabels.includeSelectors, value: true}
          - move: {from: commonLabels, to: labels, at: end}
      - since: "5.0"
        steps:
          - each: patchesStrategicMerge[]
            steps:
              - if: {.: {mentions: '[\n{]'}}
                move: {from: ., to: patch}
              - if: {.: {is: string}}
                move: {from: ., to: path}
          # They ran before `patches`, so they go first.
          - move: {from: patchesStrategicMerge, to: patches, at: start}
          - if: {patchesJson6902: {not: {is: empty}}}
            steps:
              - if:
                  - namespace: {is: present}
                  - namePrefix: {is: present}
                  - nameSuffix: {is: present}
                  - labels: {is: present}
                  - commonAnnotations: {is: present}
                unsafe:
                  at: patchesJson6902
                  say: As `patches`, the JSON patches run before the namespace, names, labels and annotations are set.
                  next: Compare `kustomize build` before and after.
              - move: {from: patchesJson6902, to: patches, at: end}
          - if: {vars: {not: {is: empty}}}
            note:
              at: vars
              say: "`vars` is deprecated, and only you know where each variable is used."
              next: Write `replacements`, or try `kustomize edit fix --vars`.
    example:
      before: |
        apiVersion: kustomize.config.k8s.io/v1beta1
        kind: Kustomization
        bases:
          - ../base
        commonLabels:
          team: shop
        patchesStrategicMerge:
          - replicas.yaml
      after: |
        apiVersion: kustomize.config.k8s.io/v1beta1
        kind: Kustomization
        resources:
          - ../base
        labels:
          - pairs:
              team: shop
            includeSelectors: true
        patches:
          - path: replicas.yaml
