apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: router
rules:
  - apiGroups: [extensions, networking]
    resources: [ingresses, ingresses/status, services]
    verbs: [get, update]
