format: 1
project: gatekeeper
rules:
  - id: gatekeeper-template-v1
    summary: ConstraintTemplate v1 needs a structural schema, unless legacySchema is set.
    kinds: ConstraintTemplate
    from: [templates.gatekeeper.sh/v1alpha1, templates.gatekeeper.sh/v1beta1]
    to: templates.gatekeeper.sh/v1
    complete: {spec.crd.spec.names: {is: present}}
    steps:
      - pin: {path: spec.crd.spec.validation.legacySchema, value: true, why: required, before: openAPIV3Schema}
    example:
      before: |
        apiVersion: templates.gatekeeper.sh/v1beta1
        kind: ConstraintTemplate
        metadata:
          name: requiredlabels
        spec:
          crd:
            spec:
              names:
                kind: RequiredLabels
      after: |
        apiVersion: templates.gatekeeper.sh/v1
        kind: ConstraintTemplate
        metadata:
          name: requiredlabels
        spec:
          crd:
            spec:
              names:
                kind: RequiredLabels
              validation:
                legacySchema: true

  - id: gatekeeper-mutation-v1
    summary: Gatekeeper's mutators reached v1 unchanged.
    kinds: [Assign, AssignMetadata, ModifySet]
    from: [mutations.gatekeeper.sh/v1alpha1, mutations.gatekeeper.sh/v1beta1]
    to: mutations.gatekeeper.sh/v1
    example:
      before: |
        apiVersion: mutations.gatekeeper.sh/v1beta1
        kind: AssignMetadata
        metadata:
          name: owner
        spec:
          location: metadata.labels.owner
          parameters:
            assign:
              value: platform
      after: |
        apiVersion: mutations.gatekeeper.sh/v1
        kind: AssignMetadata
        metadata:
          name: owner
        spec:
          location: metadata.labels.owner
          parameters:
            assign:
              value: platform

  - id: gatekeeper-provider
    summary: Provider reached v1beta1 unchanged.
    kinds: Provider
    from: externaldata.gatekeeper.sh/v1alpha1
    to: externaldata.gatekeeper.sh/v1beta1
    example:
      before: |
        apiVersion: externaldata.gatekeeper.sh/v1alpha1
        kind: Provider
        metadata:
          name: signatures
        spec:
          url: https://signatures.example.com
          timeout: 3
      after: |
        apiVersion: externaldata.gatekeeper.sh/v1beta1
        kind: Provider
        metadata:
          name: signatures
        spec:
          url: https://signatures.example.com
          timeout: 3

  - id: gatekeeper-expansion
    summary: ExpansionTemplate reached v1beta1 unchanged.
    kinds: ExpansionTemplate
    from: expansion.gatekeeper.sh/v1alpha1
    to: expansion.gatekeeper.sh/v1beta1
    example:
      before: |
        apiVersion: expansion.gatekeeper.sh/v1alpha1
        kind: ExpansionTemplate
        metadata:
          name: workloads
        spec:
          templateSource: spec.template
      after: |
        apiVersion: expansion.gatekeeper.sh/v1beta1
        kind: ExpansionTemplate
        metadata:
          name: workloads
        spec:
          templateSource: spec.template
