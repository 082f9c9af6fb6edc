apiVersion: {{ include "shop.ingressVersion" . }}
kind: Ingress
metadata:
  name: shop
spec:
  rules:
    - http:
        paths:
          {{- with .Values.extraPaths }}
          {{- toYaml . | nindent 10 }}
          {{- end }}
          - path: /
            backend:
              serviceName: shop
              servicePort: http
