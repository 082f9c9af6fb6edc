format: 1
project: gateway-api
releases:
  - {label: gateway.networking.k8s.io/bundle-version}
  - {url: kubernetes-sigs/gateway-api}
