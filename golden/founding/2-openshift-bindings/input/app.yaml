# Synced by Argo CD.
apiVersion: authorization.openshift.io/v1
kind: RoleBinding
metadata:
  name: pipeline-edit
  namespace: shop
roleRef:
  name: edit # the cluster-wide role
subjects:
  - kind: ServiceAccount
    name: pipeline
    namespace: ci
  # Everyone on the team.
  - kind: Group
    name: shop-developers
---
apiVersion: authorization.openshift.io/v1
kind: ClusterRoleBinding
metadata:
  name: everyone-reads-status
  annotations:
    openshift.io/reconcile-protect: "true"
roleRef:
  name: cluster-status
subjects:
  - kind: SystemGroup
    name: system:authenticated
userNames: null
groupNames: null
