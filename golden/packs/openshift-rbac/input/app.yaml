apiVersion: authorization.openshift.io/v1
kind: ClusterRole
metadata:
  name: inspector
rules:
- resources: ["*"]
  verbs: ["*"]
- apiGroups: []
  attributeRestrictions: null
  resources: [pods, routes]
  nonResourceURLs: [/healthz]
  verbs: [get]
- apiGroups: [authorization.openshift.io]
  resources: [rolebindings]
  verbs: [list]
---
apiVersion: authorization.openshift.io/v1
kind: RoleBinding
metadata:
  name: local
  namespace: shop
roleRef:
  name: reader
  namespace: shop
subjects:
- kind: SystemUser
  name: system:admin
  namespace: shop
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
