format: 1
project: karpenter
rules:
  - id: karpenter-nodepool-v1
    summary: NodePool v1 names its node class by group, keeps expiry in the template, and needs consolidateAfter.
    kinds: [NodePool, NodeClaim]
    from: karpenter.sh/v1beta1
    to: karpenter.sh/v1
    complete: [{spec.template.spec.nodeClassRef.name: {is: present}}, {spec.nodeClassRef.name: {is: present}}]
    old-body:
      - spec.disruption.expireAfter: {is: present}
      - spec.disruption.consolidationPolicy: WhenUnderutilized
      - spec.template.spec.nodeClassRef.apiVersion: {is: present}
    steps:
      - each: [spec.template.spec.kubelet, spec.kubelet]
        steps:
          - if: {.: {not: {is: empty}}}
            manual:
              say: Kubelet settings now belong to the EC2NodeClass, which other pools may share.
              next: Move them to its spec.kubelet, with one class for each set of settings, and run kubefix again.
      - if: {spec.template.spec.resources: {not: {is: empty}}}
        manual: {at: spec.template.spec.resources, say: A pool's template no longer has resources., next: Remove them.}
      - drop: [spec.template.spec.kubelet, spec.kubelet, spec.template.spec.resources]
      - each: [spec.template.spec.nodeClassRef, spec.nodeClassRef]
        steps:
          - replace: {path: apiVersion, pattern: "/.*", with: ""}
          - rename: {apiVersion: group}
          - if: [{$patch: false, kind: {is: empty}}, {$patch: false, group: {is: empty}}]
            call:
              name: infer-class
              classes: {EC2NodeClass: karpenter.k8s.aws, AKSNodeClass: karpenter.azure.com}
              say: nodeClassRef now needs a group and a kind, which cannot change later, and the files do not show which.
              next: Add the apiVersion and the kind of the node class to it, and run kubefix again.
      - map: {path: spec.disruption.consolidationPolicy, values: {WhenUnderutilized: WhenEmptyOrUnderutilized}}
      - if: {kind: NodePool, spec.disruption.expireAfter: {not: Never}}
        note:
          say: From v1 an expired node is drained without waiting for its replacement.
          next: Check the disruption budgets of your pods, or set expireAfter to Never.
      - move: {from: spec.disruption.expireAfter, to: spec.template.spec.expireAfter}
      - each: spec.disruption
        steps:
          - pin: {path: consolidateAfter, value: 0s, why: required, after: consolidationPolicy}
    example:
      before: |
        apiVersion: karpenter.sh/v1beta1
        kind: NodePool
        metadata:
          name: default
        spec:
          disruption:
            consolidationPolicy: WhenUnderutilized
            expireAfter: 168h
          template:
            spec:
              nodeClassRef:
                kind: EC2NodeClass
                name: default
              requirements: []
      after: |
        apiVersion: karpenter.sh/v1
        kind: NodePool
        metadata:
          name: default
        spec:
          disruption:
            consolidationPolicy: WhenEmptyOrUnderutilized
            consolidateAfter: 0s
          template:
            spec:
              nodeClassRef:
                group: karpenter.k8s.aws
                kind: EC2NodeClass
                name: default
              requirements: []
              expireAfter: 168h

  - id: karpenter-nodeclass-v1
    summary: EC2NodeClass v1 needs amiSelectorTerms, and by default keeps pods from the instance metadata.
    kinds: EC2NodeClass
    from: karpenter.k8s.aws/v1beta1
    to: karpenter.k8s.aws/v1
    complete: {spec.subnetSelectorTerms: {is: present}}
    old-body: {spec.amiSelectorTerms: {is: absent}, spec.amiFamily: {is: present}}
    steps:
      - from: karpenter.k8s.aws/v1beta1
        steps:
          - if: {spec.amiFamily: Ubuntu}
            manual:
              at: spec.amiFamily
              say: The family Ubuntu is gone.
              next: Use the family AL2 with amiSelectorTerms for your Ubuntu images, and keep their block device mappings.
          - if: {spec.amiFamily: Custom}
            unless: {spec.userData: {mentions: 'karpenter\.sh/unregistered'}}
            manual:
              at: spec.amiFamily
              say: A custom image must now register its node with the taint karpenter.sh/unregistered:NoExecute.
              next: Add that to the user data, and run kubefix again.
      - if: {$patch: false, spec.amiSelectorTerms: {is: empty}, spec.amiFamily: [AL2, AL2023, Bottlerocket, Windows2019, Windows2022]}
        steps:
          - set: {path: "spec.amiSelectorTerms[0].alias", copy: spec.amiFamily, after: amiFamily}
          - map:
              path: spec.amiSelectorTerms[0].alias
              values:
                AL2: al2@latest
                AL2023: al2023@latest
                Bottlerocket: bottlerocket@latest
                Windows2019: windows2019@latest
                Windows2022: windows2022@latest
      - pin: {path: spec.metadataOptions.httpPutResponseHopLimit, value: 2}
    example:
      before: |
        apiVersion: karpenter.k8s.aws/v1beta1
        kind: EC2NodeClass
        metadata:
          name: default
        spec:
          amiFamily: AL2023
          role: nodes
          subnetSelectorTerms:
            - id: subnet-0a1b
          securityGroupSelectorTerms:
            - id: sg-0a1b
      after: |
        apiVersion: karpenter.k8s.aws/v1
        kind: EC2NodeClass
        metadata:
          name: default
        spec:
          amiFamily: AL2023
          amiSelectorTerms:
            - alias: al2023@latest
          role: nodes
          subnetSelectorTerms:
            - id: subnet-0a1b
          securityGroupSelectorTerms:
            - id: sg-0a1b
          metadataOptions:
            httpPutResponseHopLimit: 2

  - id: karpenter-provisioner
    summary: Provisioner, Machine and AWSNodeTemplate gave way to NodePool, NodeClaim and EC2NodeClass.
    kinds: [Provisioner, Machine, AWSNodeTemplate]
    from: [karpenter.sh/v1alpha5, karpenter.k8s.aws/v1alpha1]
    advice: >-
      Write a NodePool and an EC2NodeClass beside them. Spell out the requirements that were implied, the node role and
      the expiry, since all their defaults differ.
    example:
      before: |
        apiVersion: karpenter.sh/v1alpha5
        kind: Provisioner
        metadata:
          name: default
        spec:
          ttlSecondsAfterEmpty: 30
