extraPaths:
  - backend: {serviceName: debug, servicePort: 9000}
