apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineDeployment
metadata:
  name: ${CLUSTER_NAME}-md-0
spec:
  clusterName: ${CLUSTER_NAME}
  replicas: ${WORKERS}
  strategy:
    rollingUpdate:
      maxSurge: 1 # the quota has room for one
  selector:
    matchLabels:
  template:
    spec:
      clusterName: ${CLUSTER_NAME}
      nodeDrainTimeout: "10m" # long jobs
      bootstrap:
        configRef:
          apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
          kind: KubeadmConfigTemplate
          name: ${CLUSTER_NAME}-md-0
          namespace: ${NAMESPACE}
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
kind: KubeadmConfigTemplate
metadata:
  name: ${CLUSTER_NAME}-md-0
