format: 1
project: karpenter
rules:
  - id: karpenter-pod-settings
    summary: Karpenter renamed the annotation and the label that pods use, and ignores the old ones from 1.0.
    kinds: [Pod, Deployment, StatefulSet, DaemonSet, ReplicaSet, Job, CronJob, Node]
    steps:
      - each: [., spec.template, spec.jobTemplate.spec.template]
        steps:
          - if: [{'metadata.annotations."karpenter.sh/do-not-*"': {is: present}}, {'spec.nodeSelector."karpenter.sh/provisioner-name"': {is: present}}, {spec.affinity.nodeAffinity: {mentions: karpenter}}]
            since: "0.32"
            steps:
              - each: metadata.annotations
                steps:
                  - rename:
                      karpenter.sh/do-not-evict: karpenter.sh/do-not-disrupt
                      karpenter.sh/do-not-consolidate: karpenter.sh/do-not-disrupt
              - each: spec.nodeSelector
                steps:
                  - rename: &pool {karpenter.sh/provisioner-name: karpenter.sh/nodepool}
              - each:
                  - spec.affinity.nodeAffinity.*.nodeSelectorTerms[]
                  - spec.affinity.nodeAffinity.*[].preference
                steps:
                  - map: {path: "matchExpressions[].key", values: *pool}
            then:
              - unsafe:
                  say: The edit starts a rollout, and a selector then needs a NodePool with the name of its Provisioner.
                  next: Check that the NodePool exists.
    example:
      before: |
        apiVersion: v1
        kind: Pod
        metadata:
          name: backup
          annotations:
            karpenter.sh/do-not-evict: "true"
      after: |
        apiVersion: v1
        kind: Pod
        metadata:
          name: backup
          annotations:
            karpenter.sh/do-not-disrupt: "true"
