apiVersion: policy/v1beta1
kind: PodDisruptionBudget
metadata:
  name: web
spec:
  minAvailable: 1
  selector:
    matchLabels:
      app: web
---
apiVersion: policy/v1beta1
kind: PodSecurityPolicy
metadata:
  name: web
spec:
  # The image needs no root.
  runAsUser:
    rule: MustRunAsNonRoot
  seLinux:
    rule: RunAsAny
  supplementalGroups:
    rule: RunAsAny
  fsGroup:
    rule: RunAsAny
  volumes: [configMap, secret]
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
