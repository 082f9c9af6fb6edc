# Production has a Service of its own.
- op: replace
  path: /spec/rules/0/http/paths/0/backend/serviceName
  value: shop-prod
- op: replace
  path: /spec/backend/servicePort
  value: web
- op: add
  path: /spec/rules/0/http/paths/-
  value:
    path: /admin
    backend: {serviceName: admin, servicePort: 81}
