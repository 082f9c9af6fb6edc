# Paths to put before the chart's own.
extraPaths:
  - path: /*
    backend:
      serviceName: redirect
      servicePort: use-annotation
