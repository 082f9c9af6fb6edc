format: 1
project: karpenter
apis:
  - {api: karpenter.sh/v1alpha5, kinds: [Provisioner, Machine], deprecated: "0.32", removed: "0.33"}
  - {api: karpenter.k8s.aws/v1alpha1, kinds: AWSNodeTemplate, deprecated: "0.32", removed: "0.33"}
  - {api: karpenter.sh/v1beta1, kinds: [NodePool, NodeClaim], introduced: "0.32", deprecated: "1.0", removed: "1.1"}
  - {api: karpenter.k8s.aws/v1beta1, kinds: EC2NodeClass, introduced: "0.32", deprecated: "1.0", removed: "1.1"}
  - {api: karpenter.sh/v1, kinds: [NodePool, NodeClaim], introduced: "1.0"}
  - {api: karpenter.k8s.aws/v1, kinds: EC2NodeClass, introduced: "1.0"}
