apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: metrics
spec:
  chart:
    spec:
      chart: metrics-server
  values:
    image:
      repository: registry.k8s.io/metrics-server/metrics-server
    nodeSelector:
      beta.kubernetes.io/arch: arm64
    worker:
      nodeSelector:
        beta.kubernetes.io/arch: null
      tolerations:
        - key: node-role.kubernetes.io/master
          effect: NoSchedule
        - key: node-role.kubernetes.io/control-plane
          effect: NoSchedule
