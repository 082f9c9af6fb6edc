apiVersion: karpenter.sh/v1
kind: NodePool
metadata:
  name: default
spec:
  template:
    spec:
      nodeClassRef:
        group: karpenter.k8s.aws
        kind: EC2NodeClass
        name: default
      requirements:
        - {key: kubernetes.io/arch, operator: In, values: [arm64]}
      expireAfter: 168h # a week
  disruption:
    consolidationPolicy: WhenEmptyOrUnderutilized
    consolidateAfter: 0s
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
apiVersion: karpenter.k8s.aws/v1
kind: EC2NodeClass
metadata:
  name: default
spec:
  amiFamily: Bottlerocket
  amiSelectorTerms:
    - alias: bottlerocket@latest
  role: nodes
  subnetSelectorTerms:
    - tags: {karpenter.sh/discovery: shop}
  securityGroupSelectorTerms:
    - tags: {karpenter.sh/discovery: shop}
  metadataOptions:
    httpTokens: required
    httpPutResponseHopLimit: 2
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
