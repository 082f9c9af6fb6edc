apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: web
spec:
  minAvailable: 1
  selector:
    matchLabels:
      app: web
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: web-policy
rules:
- apiGroups: [policy]
  resources: [podsecuritypolicies]
  resourceNames: [web]
  verbs: [use]
