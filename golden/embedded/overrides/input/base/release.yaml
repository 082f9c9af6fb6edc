apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: shop}
spec:
  values:
    extraObjects:
    -
      apiVersion: networking.k8s.io/v1beta1
      kind: Ingress
      metadata: {name: shop}
      spec:
        backend: {serviceName: web, servicePort: 80}
