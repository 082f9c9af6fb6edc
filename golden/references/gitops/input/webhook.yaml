apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: routes
webhooks:
  - name: routes.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {service: {name: routes, namespace: default}}
    rules:
      - {apiGroups: [extensions], apiVersions: ["*"], resources: [ingresses], operations: [CREATE]}
