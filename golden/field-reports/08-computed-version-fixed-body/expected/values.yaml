# Paths to put before the chart's own.
extraPaths:
  - path: /*
    pathType: ImplementationSpecific
    backend:
      service:
        name: redirect
        port:
          name: use-annotation
