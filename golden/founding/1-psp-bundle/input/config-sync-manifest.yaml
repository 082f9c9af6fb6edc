# Copyright 2022 The Example Authors
# SPDX-License-Identifier: Apache-2.0

apiVersion: v1
kind: Namespace
metadata:
  name: config-management-system
---
# The policy for the reconcilers.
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
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: reconciler-manager
  namespace: config-management-system
