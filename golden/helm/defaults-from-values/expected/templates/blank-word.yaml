apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: blank-word
  labels:
    app: shop
spec:
  updateStrategy:
    {{- if .Values.updates }}
    type: "{{ .Values.updates }}"
    {{- else }}
    type: OnDelete
    {{- end }}
  selector:
    matchLabels:
{{- template "shop.labels" . }}
  template:
    metadata:
      labels:
{{- template "shop.labels" . }}
    spec:
      containers: [{name: shop, image: shop}]
