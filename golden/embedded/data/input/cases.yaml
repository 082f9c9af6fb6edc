cases:
  - name: renders
    expected:
      apiVersion: networking.k8s.io/v1beta1
      kind: Ingress
      metadata: {name: shop}
      spec:
        backend: {serviceName: web, servicePort: 80}
