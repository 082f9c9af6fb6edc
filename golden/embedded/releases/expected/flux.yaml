apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: shop
spec:
  values:
    extraObjects:
      # Keeps one pod through a drain.
      - apiVersion: policy/v1
        kind: PodDisruptionBudget
        metadata: {name: web}
        spec:
          minAvailable: 1
          selector: {matchLabels: {app: web}}
      - |
        apiVersion: networking.k8s.io/v1
        kind: Ingress
        metadata:
          name: {{ include "shop.fullname" . }}
        spec:
          defaultBackend:
            service:
              name: {{ .Release.Name }}
              port:
                number: 80
      - apiVersion: policy/v1beta1
        kind: PodSecurityPolicy
        metadata: {name: web}
        spec: {privileged: false}
