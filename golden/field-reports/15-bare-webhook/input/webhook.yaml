apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingWebhookConfiguration
metadata:
  name: injector
webhooks:
- name: injector.example.com
  clientConfig:
    service:
      namespace: policy
      name: injector
  rules:
  - apiGroups: [""]
    apiVersions: [v1]
    operations: [CREATE]
    resources: [pods]
