apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: router
rules:
  - apiGroups: [extensions, networking]
    resources: [ingresses, ingresses/status, services]
    verbs: [get, update]
  - apiGroups: [networking.k8s.io]
    resources: [ingresses, ingresses/status]
    verbs: [get, update]
