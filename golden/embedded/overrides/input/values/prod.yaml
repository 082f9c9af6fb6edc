manifests:
  front:
    spec:
      backend: {serviceName: prod}
