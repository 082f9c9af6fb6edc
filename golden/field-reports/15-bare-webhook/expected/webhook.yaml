apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: injector
webhooks:
- name: injector.example.com
  admissionReviewVersions:
  - v1beta1
  failurePolicy: Ignore
  matchPolicy: Exact
  timeoutSeconds: 30
  sideEffects: None
  clientConfig:
    service:
      namespace: policy
      name: injector
  rules:
  - apiGroups: [""]
    apiVersions: [v1]
    operations: [CREATE]
    resources: [pods]
