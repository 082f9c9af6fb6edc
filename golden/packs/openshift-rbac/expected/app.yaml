apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: inspector
rules:
- apiGroups:
  - "*"
  resources: ["*"]
  verbs: ["*"]
- apiGroups:
  - ""
  resources: [pods, routes]
  verbs: [get]
- nonResourceURLs: [/healthz]
  verbs: [get]
- apiGroups: [authorization.openshift.io]
  resources: [rolebindings]
  verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: local
  namespace: shop
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: reader
subjects:
- kind: User
  apiGroup: rbac.authorization.k8s.io
  name: system:admin
---
apiVersion: authorization.openshift.io/v1
kind: RoleBinding
metadata:
  name: says-role
roleRef:
  kind: Role
  name: reader
---
apiVersion: authorization.openshift.io/v1
kind: RoleBinding
metadata:
  name: elsewhere
  namespace: shop
roleRef:
  name: reader
  namespace: other
---
apiVersion: authorization.openshift.io/v1
kind: Role
metadata:
  name: restricted
rules:
- attributeRestrictions: {kind: IsPersonalSubjectAccessReview}
  resources: [subjectaccessreviews]
  verbs: [create]
---
apiVersion: authorization.openshift.io/v1
kind: RoleBindingRestriction
metadata:
  name: stays
spec:
  userrestriction:
    users: [ana]
