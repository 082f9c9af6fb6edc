apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: shop}
spec:
  resources:
    - base:
        apiVersion: networking.k8s.io/v1beta1
        kind: Ingress
        metadata: {name: shop}
        spec:
          backend: {serviceName: web, servicePort: 80}
      patches:
        - {fromFieldPath: spec.service, toFieldPath: spec.backend.serviceName}
