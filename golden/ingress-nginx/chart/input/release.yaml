apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: grafana
spec:
  values:
    ingress:
      ingressClassName: nginx
      annotations:
        nginx.ingress.kubernetes.io/whitelist-source-range: 10.0.0.0/8
        # nginx.ingress.kubernetes.io/auth-type: basic
      hosts:
        - grafana.example.com
