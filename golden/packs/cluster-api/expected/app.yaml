apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: ${CLUSTER_NAME}-md-0
spec:
  clusterName: ${CLUSTER_NAME}
  replicas: ${WORKERS}
  rollout:
    strategy:
      rollingUpdate:
        maxSurge: 1 # the quota has room for one
      type: RollingUpdate
  selector:
    matchLabels:
  template:
    spec:
      clusterName: ${CLUSTER_NAME}
      deletion:
        nodeDrainTimeoutSeconds: 600 # long jobs
      bootstrap:
        configRef:
          apiGroup: bootstrap.cluster.x-k8s.io
          kind: KubeadmConfigTemplate
          name: ${CLUSTER_NAME}-md-0
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
kind: KubeadmConfigTemplate
metadata:
  name: ${CLUSTER_NAME}-md-0
