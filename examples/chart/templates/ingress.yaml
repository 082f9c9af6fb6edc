apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: {{ .Release.Name }}
spec:
  backend:
    serviceName: {{ .Release.Name }}
    servicePort: {{ .Values.port }}
