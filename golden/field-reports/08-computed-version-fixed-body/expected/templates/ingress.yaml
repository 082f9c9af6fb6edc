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
            pathType: ImplementationSpecific
            backend:
              service:
                name: shop
                port:
                  name: http
