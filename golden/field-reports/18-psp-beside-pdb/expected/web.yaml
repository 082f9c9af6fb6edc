# kubefix: target=1.24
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
