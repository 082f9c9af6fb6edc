format: 1
project: kubernetes
rules:
  - id: crd-v1
    summary: >-
      CustomResourceDefinition moved to v1, which keeps schemas per version, needs them to be structural,
      and prunes unknown fields unless told otherwise.
    kinds: CustomResourceDefinition
    from: apiextensions.k8s.io/v1beta1
    to: apiextensions.k8s.io/v1
    complete: [{spec.group: {is: present}, spec.names: {is: present}}]
    old-body:
      - spec.version: {is: present}
      - spec.validation: {is: present}
      - spec.subresources: {is: present}
      - spec.additionalPrinterColumns: {is: present}
      - spec.conversion.webhookClientConfig: {is: present}
      - spec.preserveUnknownFields: true
      - spec.versions[].additionalPrinterColumns[].JSONPath: {is: present}
      - spec.versions[].schema: {is: absent}
    steps:
      - if: {spec.group: {mentions: '(^|\.)(k8s|kubernetes)\.io$'}}
        unless: {'metadata.annotations."api-approved.kubernetes.io"': {is: present}}
        steps:
          # Their projects left these groups, which were never approved.
          - unless: {spec.group: {mentions: '^(certmanager|keda)\.k8s\.io$'}}
            unsafe:
              at: spec.group
              say: v1 needs an approval annotation for a group under k8s.io or kubernetes.io, and the fix writes `unapproved`.
              next: If the API was approved, put the link to that review there instead.
          - set: {path: 'metadata.annotations."api-approved.kubernetes.io"', value: unapproved}
      - if:
          spec.group: {mentions: '(^|\.)(k8s|kubernetes)\.io$'}
          metadata.annotations."api-approved.kubernetes.io": {is: literal, not: {matches: '^(unapproved|\w+://.)'}}
        manual:
          at: metadata.annotations."api-approved.kubernetes.io"
          say: v1 refuses this approval annotation.
          next: Give the link to the API's review, or a text that starts with `unapproved`.
      # v1 takes a definition whose versions are complete, and passes over the old fields beside them.
      - unless: &beta-body
          - $.apiVersion: apiextensions.k8s.io/v1beta1
          - $.spec.versions: {is: empty}
          - $.spec.versions[].schema: {is: absent}
          - $.spec.versions[].additionalPrinterColumns[].JSONPath: {is: present}
          - $.spec.preserveUnknownFields: true
        each: [spec.subresources, spec.additionalPrinterColumns]
        steps:
          - unsafe: {say: "v1 ignores {key} here, and it takes effect under each version.", next: Check it or remove it.}
      - each: spec.validation.*
        steps:
          - if: {$key: {not: openAPIV3Schema}}
            manual: &stray
              say: The server ignored {key} here, and strict validation refuses it.
              next: Correct or remove it.
      - each: spec.subresources.*
        steps:
          - if: {$key: {not: [scale, status]}}
            manual: *stray
      - each: spec.additionalPrinterColumns[].*
        steps:
          - if: {$key: {not: [name, type, format, description, priority, JSONPath, jsonPath]}}
            manual: *stray
      - if: {spec.versions: {is: empty}, spec.version: {is: present}}
        steps:
          - move: {from: spec.version, to: "spec.versions[0].name"}
          - set: {path: "spec.versions[0].served", value: true}
          - set: {path: "spec.versions[0].storage", value: true}
      - drop: spec.version
      - move: {from: spec.additionalPrinterColumns, to: "spec.versions[].additionalPrinterColumns"}
      - move: {from: spec.subresources, to: "spec.versions[].subresources"}
      - move: {from: spec.validation, to: "spec.versions[].schema"}
      - pin: {path: spec.scope, value: Namespaced, why: required, after: group}
      - each: spec.versions[]
        whole: true
        steps:
          - each: additionalPrinterColumns[]
            steps:
              - move: {from: JSONPath, to: jsonPath}
          - pin:
              path: schema.openAPIV3Schema
              value: {type: object, x-kubernetes-preserve-unknown-fields: true}
              why: required
          - each: schema.openAPIV3Schema
            steps:
              - if: {$.spec.preserveUnknownFields: false}
                call: {name: structural-schema, keep-unknown: false}
              - if: *beta-body
                unless: {$.spec.preserveUnknownFields: false}
                call: {name: structural-schema, keep-unknown: true}
      # A live definition keeps `true` from its v1beta1 days unless it is told otherwise.
      - if: *beta-body
        pin: {path: spec.preserveUnknownFields, value: false, why: required, after: scope}
      - if: {spec.preserveUnknownFields: true}
        set: {path: spec.preserveUnknownFields, value: false}
      - each: spec.conversion
        steps:
          - move: {from: webhookClientConfig, to: webhook.clientConfig}
          - if: {strategy: None}
            drop: conversionReviewVersions
          - move: {from: conversionReviewVersions, to: webhook.conversionReviewVersions}
          - if: {strategy: Webhook}
            whole: true
            steps:
              - pin: {path: webhook.conversionReviewVersions, value: [v1beta1], why: required}
    example:
      before: |
        apiVersion: apiextensions.k8s.io/v1beta1
        kind: CustomResourceDefinition
        metadata:
          name: backups.example.com
        spec:
          group: example.com
          names: {kind: Backup, plural: backups}
          version: v1
          validation:
            openAPIV3Schema:
              properties:
                spec:
                  type: object
      after: |
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata:
          name: backups.example.com
        spec:
          group: example.com
          scope: Namespaced
          preserveUnknownFields: false
          names: {kind: Backup, plural: backups}
          versions:
          - name: v1
            served: true
            storage: true
            schema:
              openAPIV3Schema:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  spec:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true

  - id: apiservice-v1
    summary: APIService moved to apiregistration.k8s.io/v1 unchanged.
    kinds: APIService
    from: apiregistration.k8s.io/v1beta1
    to: apiregistration.k8s.io/v1
    example:
      before: |
        apiVersion: apiregistration.k8s.io/v1beta1
        kind: APIService
        metadata:
          name: v1beta1.metrics.k8s.io
        spec:
          group: metrics.k8s.io
          version: v1beta1
          groupPriorityMinimum: 100
          versionPriority: 100
      after: |
        apiVersion: apiregistration.k8s.io/v1
        kind: APIService
        metadata:
          name: v1beta1.metrics.k8s.io
        spec:
          group: metrics.k8s.io
          version: v1beta1
          groupPriorityMinimum: 100
          versionPriority: 100

  - id: thirdpartyresource
    summary: ThirdPartyResource gave way to CustomResourceDefinition.
    kinds: ThirdPartyResource
    from: extensions/v1beta1
    advice: Write a CustomResourceDefinition with the same group and kind, and create its objects again.
    example:
      before: |
        apiVersion: extensions/v1beta1
        kind: ThirdPartyResource
        metadata:
          name: backup.example.com
