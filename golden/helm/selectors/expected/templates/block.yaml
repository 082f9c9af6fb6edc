apiVersion: apps/v1
kind: Deployment
metadata:
  name: block
spec:
  {{- if not .Values.autoscaling }}
  replicas: {{ .Values.replicas }}
  {{- end }}
  selector:
    matchLabels:
      {{- include "shop.labels" . | nindent 6 }}
      tier: web # the front
      {{- with .Values.podLabels }}
{{ toYaml . | indent 6 }}
      {{- end }}
  template:
    metadata:
      labels:
        {{- include "shop.labels" . | nindent 8 }}
        tier: web # the front
        {{- with .Values.podLabels }}
{{ toYaml . | indent 8 }}
        {{- end }}
    spec:
      containers:
        - name: shop
          image: shop:1
