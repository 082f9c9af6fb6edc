# Copyright 2022 The Example Authors
# SPDX-License-Identifier: Apache-2.0

# The policy for the reconcilers.
# kubefix: target=1.24
apiVersion: policy/v1beta1
kind: PodSecurityPolicy
metadata:
  name: acm-psp
spec:
  allowPrivilegeEscalation: false # never
  fsGroup:
    rule: RunAsAny
  runAsUser:
    rule: MustRunAsNonRoot
  seLinux:
    rule: RunAsAny
  supplementalGroups:
    rule: RunAsAny
  volumes: [configMap, emptyDir, secret]
