format: 1
project: karpenter
releases:
  - {chart: [karpenter, karpenter-crd]}
  - {image: karpenter/controller}
  - {url: [aws/karpenter, aws/karpenter-provider-aws, kubernetes-sigs/karpenter]}
