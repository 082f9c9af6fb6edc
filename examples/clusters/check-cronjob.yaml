# Checks the cluster each Monday. The Job fails if something will break on the target. It needs:
#   the ClusterRole of check-role.yaml;
#   an image with kubefix in it.
apiVersion: v1
kind: Namespace
metadata:
  name: kubefix
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: kubefix
  namespace: kubefix
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kubefix-check
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kubefix-check}
subjects:
  - {kind: ServiceAccount, name: kubefix, namespace: kubefix}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: kubefix-check
  namespace: kubefix
spec:
  schedule: "0 6 * * 1"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 0
      template:
        spec:
          serviceAccountName: kubefix
          restartPolicy: Never
          containers:
            - name: kubefix
              image: registry.example.com/kubefix:0.2.0
              command: [kubefix, cluster, check, --target, "1.34"]
              resources:
                requests: {cpu: 100m, memory: 256Mi}
                limits: {memory: 256Mi}
              securityContext:
                runAsNonRoot: true
                runAsUser: 65532
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
                seccompProfile: {type: RuntimeDefault}
