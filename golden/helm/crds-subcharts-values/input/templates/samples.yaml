apiVersion: v1
kind: ConfigMap
metadata:
  name: samples
data:
  {{- (.Files.Glob "files/*").AsConfig | nindent 2 }}
---
{{ .Values.extraText }}
