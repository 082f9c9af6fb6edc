apiVersion: extensions/v1beta1
kind: DaemonSet
metadata:
  name: blank-word
  labels:
    app: shop
spec:
  updateStrategy:
    type: "{{ .Values.updates }}"
  template:
    metadata:
      labels:
{{- template "shop.labels" . }}
    spec:
      containers: [{name: shop, image: shop}]
