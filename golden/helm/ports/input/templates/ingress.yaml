{{- if .Values.ingress.enabled -}}
{{- $port := .Values.service.port -}}
apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: shop
spec:
  backend:
    serviceName: {{ .Release.Name }}
    servicePort: {{ .Values.ingress.port }} # a number or a name
  rules:
  {{- range .Values.ingress.hosts }}
    - host: {{ .name | quote }}
      http:
        paths:
          - path: /
            backend:
              serviceName: shop
              servicePort: {{ .port }}
          {{- /* The Service's own port can only be a number. */}}
          - path: /own
            backend:
              serviceName: shop
              servicePort: {{ $port }}
          - backend:
              serviceName: shop
              {{- if $.Values.ingress.secure }}
              servicePort: https
              {{- else }}
              servicePort: 80
              {{- end }}
  {{- end }}
{{- end }}
