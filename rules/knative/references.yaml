format: 1
project: knative
rules:
  - id: knative-references
    summary: A DomainMapping names the apiVersion of what it points to.
    kinds: DomainMapping
    groups: serving.knative.dev
    steps:
      - each: spec.ref
        steps:
          - follow: {api-version: apiVersion}
    example:
      before: |
        apiVersion: serving.knative.dev/v1beta1
        kind: DomainMapping
        metadata:
          name: hello.example.com
        spec:
          ref:
            apiVersion: serving.knative.dev/v1alpha1
            kind: Service
            name: hello
      after: |
        apiVersion: serving.knative.dev/v1beta1
        kind: DomainMapping
        metadata:
          name: hello.example.com
        spec:
          ref:
            apiVersion: serving.knative.dev/v1
            kind: Service
            name: hello
