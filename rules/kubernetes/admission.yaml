format: 1
project: kubernetes
rules:
  - id: webhook-v1
    summary: Webhook configurations moved to v1, which has stricter defaults and needs sideEffects declared.
    kinds: [MutatingWebhookConfiguration, ValidatingWebhookConfiguration]
    from: admissionregistration.k8s.io/v1beta1
    to: admissionregistration.k8s.io/v1
    complete:
      - {"webhooks[].clientConfig": {is: present}, "webhooks[].rules": {is: present}}
      - {"webhooks[].clientConfig.service.name": {is: present}, "webhooks[].clientConfig.service.namespace": {is: present}}
      - webhooks[].clientConfig.url: {is: present}
      - webhooks: {is: empty}
    old-body:
      - webhooks[].admissionReviewVersions: {is: absent}
      - webhooks[].sideEffects: [null, Unknown, Some]
    steps:
      - if: {webhooks: {repeats: name}}
        manual: {at: webhooks, say: v1 needs a different name for each webhook., next: Rename the repeats.}
      - each: webhooks[]
        steps:
          - pin: {path: admissionReviewVersions, value: [v1beta1], why: required, after: name}
          - pin: {path: failurePolicy, value: Ignore, after: [admissionReviewVersions]}
          - pin: {path: matchPolicy, value: Exact, after: failurePolicy}
          - pin: {path: timeoutSeconds, value: 30, after: matchPolicy}
          - from: admissionregistration.k8s.io/v1beta1
            each: matchConditions
            steps:
              - unsafe: {say: "The old API ignored {key}, which now takes effect.", next: Check it or remove it.}
          - if: {sideEffects: Some}
            manual:
              at: sideEffects
              say: v1 takes no webhook that has side effects on a dry run.
              next: Make the backend skip them when `dryRun` is set, then write NoneOnDryRun.
          - if: [{sideEffects: Unknown}, {sideEffects: {is: absent}, $patch: false}]
            steps:
              - unsafe:
                  say: "v1 needs sideEffects, and `None` claims that the backend changes nothing but the request's object."
                  next: Check that, since dry runs will reach it. If it has side effects that it skips on a dry run, write NoneOnDryRun.
              - set: {path: sideEffects, value: None, after: [timeoutSeconds, admissionReviewVersions]}
    example:
      before: |
        apiVersion: admissionregistration.k8s.io/v1beta1
        kind: ValidatingWebhookConfiguration
        metadata:
          name: images
        webhooks:
          - name: images.example.com
            sideEffects: None
            clientConfig:
              service: {namespace: policy, name: images}
      after: |
        apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingWebhookConfiguration
        metadata:
          name: images
        webhooks:
          - name: images.example.com
            admissionReviewVersions:
              - v1beta1
            failurePolicy: Ignore
            matchPolicy: Exact
            timeoutSeconds: 30
            sideEffects: None
            clientConfig:
              service: {namespace: policy, name: images}

  - id: admission-policy-v1
    summary: Admission policies moved to admissionregistration.k8s.io/v1 unchanged.
    kinds: [ValidatingAdmissionPolicy, MutatingAdmissionPolicy]
    from: [admissionregistration.k8s.io/v1alpha1, admissionregistration.k8s.io/v1beta1]
    to: [admissionregistration.k8s.io/v1, admissionregistration.k8s.io/v1beta1]
    example:
      before: |
        apiVersion: admissionregistration.k8s.io/v1beta1
        kind: ValidatingAdmissionPolicy
        metadata:
          name: replicas
        spec:
          matchConstraints:
            resourceRules:
              - {apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}
          validations:
            - expression: object.spec.replicas <= 50
      after: |
        apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingAdmissionPolicy
        metadata:
          name: replicas
        spec:
          matchConstraints:
            resourceRules:
              - {apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}
          validations:
            - expression: object.spec.replicas <= 50

  - id: admission-binding-v1
    summary: Admission policy bindings moved to v1, which needs the actions written out that v1alpha1 implied.
    kinds: [ValidatingAdmissionPolicyBinding, MutatingAdmissionPolicyBinding]
    from: [admissionregistration.k8s.io/v1alpha1, admissionregistration.k8s.io/v1beta1]
    to: [admissionregistration.k8s.io/v1, admissionregistration.k8s.io/v1beta1]
    steps:
      - from: admissionregistration.k8s.io/v1alpha1
        steps:
          - if: {spec.paramRef: {is: present}}
            pin: {path: spec.paramRef.parameterNotFoundAction, value: Deny, why: required}
          - if: {$.kind: ValidatingAdmissionPolicyBinding}
            pin: {path: spec.validationActions, value: [Deny], why: required}
    example:
      before: |
        apiVersion: admissionregistration.k8s.io/v1alpha1
        kind: ValidatingAdmissionPolicyBinding
        metadata:
          name: replicas
        spec:
          policyName: replicas
      after: |
        apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingAdmissionPolicyBinding
        metadata:
          name: replicas
        spec:
          policyName: replicas
          validationActions:
          - Deny

  - id: early-admission
    summary: The first dynamic admission APIs gave way to webhook configurations.
    kinds: [ExternalAdmissionHookConfiguration, InitializerConfiguration]
    from: admissionregistration.k8s.io/v1alpha1
    advice: Write a ValidatingWebhookConfiguration or a MutatingWebhookConfiguration, and port the backend to AdmissionReview.
    example:
      before: |
        apiVersion: admissionregistration.k8s.io/v1alpha1
        kind: InitializerConfiguration
        metadata:
          name: sidecar

  - id: admissionreview
    summary: AdmissionReview v1alpha1 had another shape than the reviews that servers send today.
    kinds: AdmissionReview
    from: admission.k8s.io/v1alpha1
    advice: Port the webhook and its test data to admission.k8s.io/v1, which has `request` and `response`.
    example:
      before: |
        apiVersion: admission.k8s.io/v1alpha1
        kind: AdmissionReview

  - id: webhook-review
    summary: Webhooks are sent v1beta1 reviews only for as long as they ask for them.
    kinds: [AdmissionReview, ConversionReview]
    from: [admission.k8s.io/v1beta1, apiextensions.k8s.io/v1beta1]
    advice: Let the webhook answer v1 reviews, and list v1 in its configuration. Then change this test data to match.
    example:
      before: |
        apiVersion: admission.k8s.io/v1beta1
        kind: AdmissionReview

  - id: podpreset
    summary: PodPreset was withdrawn.
    kinds: PodPreset
    from: settings.k8s.io/v1alpha1
    advice: It has no successor. Write its variables and volumes into the pods, or inject them with a mutating policy.
    example:
      before: |
        apiVersion: settings.k8s.io/v1alpha1
        kind: PodPreset
        metadata:
          name: proxy

  - id: auditsink
    summary: AuditSink was withdrawn.
    kinds: AuditSink
    from: auditregistration.k8s.io/v1alpha1
    advice: It has no successor. Configure the API server's audit webhook with --audit-webhook-config-file.
    example:
      before: |
        apiVersion: auditregistration.k8s.io/v1alpha1
        kind: AuditSink
        metadata:
          name: archive
