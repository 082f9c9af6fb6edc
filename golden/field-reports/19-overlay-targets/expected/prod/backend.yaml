# Production has a Service of its own.
- op: replace
  path: /spec/rules/0/http/paths/0/backend/service/name
  value: shop-prod
- op: replace
  path: /spec/defaultBackend/service/port
  value:
    name: web
- op: add
  path: /spec/rules/0/http/paths/-
  value:
    path: /admin
    pathType: ImplementationSpecific
    backend: {service: {name: admin, port: {number: 81}}}
