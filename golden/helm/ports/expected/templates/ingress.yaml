{{- if .Values.ingress.enabled -}}
{{- $port := .Values.service.port -}}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: shop
spec:
  defaultBackend:
    service:
      name: {{ .Release.Name }}
      port:
        {{- if regexMatch "^[0-9]+$" (toString .Values.ingress.port) }}
        number: {{ .Values.ingress.port }} # a number or a name
        {{- else }}
        name: {{ .Values.ingress.port }} # a number or a name
        {{- end }}
  rules:
  {{- range .Values.ingress.hosts }}
    - host: {{ .name | quote }}
      http:
        paths:
          - path: /
            pathType: ImplementationSpecific
            backend:
              service:
                name: shop
                port:
                  {{- if regexMatch "^[0-9]+$" (toString .port) }}
                  number: {{ .port }}
                  {{- else }}
                  name: {{ .port }}
                  {{- end }}
          {{- /* The Service's own port can only be a number. */}}
          - path: /own
            pathType: ImplementationSpecific
            backend:
              service:
                name: shop
                port:
                  number: {{ $port }}
          - backend:
              service:
                name: shop
              {{- if $.Values.ingress.secure }}
                port:
                  name: https
              {{- else }}
                port:
                  number: 80
              {{- end }}
            pathType: ImplementationSpecific
  {{- end }}
{{- end }}
