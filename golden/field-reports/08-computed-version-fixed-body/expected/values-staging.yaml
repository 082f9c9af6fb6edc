extraPaths:
  - backend: {service: {name: debug, port: {number: 9000}}}
    pathType: ImplementationSpecific
