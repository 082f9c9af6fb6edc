{{- $stable := .Capabilities.APIVersions.Has "networking.k8s.io/v1" -}}
{{- if $stable }}
apiVersion: networking.k8s.io/v1
{{- else }}
apiVersion: extensions/v1beta1
{{- end }}
kind: Ingress
metadata:
  name: shop
spec:
  {{- if $stable }}
  defaultBackend:
    service: {name: shop, port: {number: 80}}
  {{- else }}
  backend: {serviceName: shop, servicePort: 80}
  {{- end }}
