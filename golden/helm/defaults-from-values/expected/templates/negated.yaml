apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: negated
webhooks:
- name: shop.example.com
  admissionReviewVersions:
  - v1beta1
  {{- if .Values.selects }}
  failurePolicy: Ignore
  matchPolicy: Exact
  {{- if not .Values.tier }}
  timeoutSeconds: 30
  {{- end }}
  {{- end }}
  clientConfig: {url: "https://shop.example.com"}
  sideEffects: None
  {{- if .Values.tier }}
  timeoutSeconds: 5
  {{- end }}
  {{- if not .Values.selects }}
  failurePolicy: Fail
  {{- end }}
  {{- if not .Values.selects }}
  matchPolicy: Exact
  {{- if not .Values.tier }}
  timeoutSeconds: 30
  {{- end }}
  {{- end }}
