apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: shop
spec:
  minAvailable: 1
{{- if .Values.psp }}
---
# For clusters that still enforce policies.
{{- if semverCompare "<1.25-0" .Capabilities.KubeVersion.Version }}
apiVersion: {{ include "shop.policyVersion" . }}
kind: PodSecurityPolicy
metadata:
  name: shop
spec:
  privileged: true
  {{- with .Values.volumes }}
  volumes: {{ toJson . }}
  {{- end }}
{{- end }}
{{- end }}
