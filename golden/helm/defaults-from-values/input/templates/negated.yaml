apiVersion: admissionregistration.k8s.io/v1beta1
kind: MutatingWebhookConfiguration
metadata:
  name: negated
webhooks:
- name: shop.example.com
  clientConfig: {url: "https://shop.example.com"}
  sideEffects: None
  {{- if .Values.tier }}
  timeoutSeconds: 5
  {{- end }}
  {{- if not .Values.selects }}
  failurePolicy: Fail
  {{- end }}
