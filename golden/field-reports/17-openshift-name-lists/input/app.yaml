apiVersion: v1
kind: RoleBinding
metadata:
  name: deployers
  namespace: shop
roleRef:
  name: edit
subjects:
- kind: User
  name: mallory
userNames:
- system:serviceaccount:ci:deployer
groupNames:
- release-managers
---
# Only the group was swapped here.
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: viewers
  namespace: shop
roleRef:
  name: view
userNames:
- ana
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: no-sign-of-openshift
  namespace: shop
roleRef:
  name: view
subjects:
- kind: User
  name: ana
