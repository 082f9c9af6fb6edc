apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: default
spec:
  template:
    spec:
      nodeClassRef:
        apiVersion: karpenter.k8s.aws/v1beta1
        kind: EC2NodeClass
        name: default
      requirements:
        - {key: kubernetes.io/arch, operator: In, values: [arm64]}
  disruption:
    consolidationPolicy: WhenUnderutilized
    expireAfter: 168h # a week
---
apiVersion: karpenter.sh/v1beta1
kind: NodePool
metadata:
  name: dense
spec:
  template:
    spec:
      nodeClassRef: {name: default}
      requirements: []
      kubelet:
        maxPods: 200
---
apiVersion: karpenter.k8s.aws/v1beta1
kind: EC2NodeClass
metadata:
  name: default
spec:
  amiFamily: Bottlerocket
  role: nodes
  subnetSelectorTerms:
    - tags: {karpenter.sh/discovery: shop}
  securityGroupSelectorTerms:
    - tags: {karpenter.sh/discovery: shop}
  metadataOptions:
    httpTokens: required
---
apiVersion: batch/v1
kind: Job
metadata:
  name: backup
spec:
  template:
    metadata:
      annotations:
        karpenter.sh/do-not-evict: "true"
