apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: declared
webhooks:
- name: images.example.com
  admissionReviewVersions:
  - v1beta1
  failurePolicy: Ignore
  matchPolicy: Exact
  timeoutSeconds: 30
  clientConfig:
    service:
      namespace: policy
      name: images
  rules:
  - apiGroups: [""]
    apiVersions: [v1]
    operations: [CREATE]
    resources: [pods]
  sideEffects: None
- name: quota.example.com
  clientConfig:
    service:
      namespace: policy
      name: quota
  rules:
  - apiGroups: [""]
    apiVersions: [v1]
    operations: [CREATE]
    resources: [pods]
  sideEffects: NoneOnDryRun
  failurePolicy: Fail
  matchPolicy: Exact
  timeoutSeconds: 5
  admissionReviewVersions: [v1, v1beta1]
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingWebhookConfiguration
metadata:
  name: undeclared
webhooks:
- name: sidecar.example.com
  clientConfig:
    service:
      namespace: policy
      name: sidecar
  rules:
  - apiGroups: [""]
    apiVersions: [v1]
    operations: [CREATE]
    resources: [pods]
---
apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingWebhookConfiguration
metadata:
  name: with-effects
webhooks:
- name: ledger.example.com
  clientConfig:
    service:
      namespace: policy
      name: ledger
  rules:
  - apiGroups: [""]
    apiVersions: [v1]
    operations: [CREATE]
    resources: [pods]
  sideEffects: Some
