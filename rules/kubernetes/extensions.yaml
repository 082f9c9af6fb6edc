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
          - unsafe:
              at: spec.group
              say: v1 needs an approval annotation for a group under k8s.io or kubernetes.io, and the fix writes `unapproved`.
              next: If the API was approved, put the link to that review there instead.
          - set: {path: 'metadata.annotations."api-approved.kubernetes.io"', value: unapproved}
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
              - unless: {$.spec.preserveUnknownFields: false}
                call: {name: structural-schema, keep-unknown: true}
      # A live definition keeps `true` from its v1beta1 days unless it is told otherwise.
      - pin: {path: spec.preserveUnknownFields, value: false, why: required, after: scope}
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

  - id: apiservice-v1
    summary: APIService moved to apiregistration.k8s.io/v1 unchanged.
    kinds: APIService
    from: apiregistration.k8s.io/v1beta1
    to: apiregistration.k8s.io/v1

  - id: thirdpartyresource
    summary: ThirdPartyResource gave way to CustomResourceDefinition.
    kinds: ThirdPartyResource
    from: extensions/v1beta1
    advice: Write a CustomResourceDefinition with the same group and kind, and create its objects again.
