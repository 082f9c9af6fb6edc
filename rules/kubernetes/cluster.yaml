format: 1
project: kubernetes
rules:
  - id: flowschema-v1
    summary: FlowSchema moved to flowcontrol.apiserver.k8s.io/v1 unchanged.
    kinds: FlowSchema
    from: &old-flow-control
      - flowcontrol.apiserver.k8s.io/v1alpha1
      - flowcontrol.apiserver.k8s.io/v1beta1
      - flowcontrol.apiserver.k8s.io/v1beta2
      - flowcontrol.apiserver.k8s.io/v1beta3
    to: &flow-control
      - flowcontrol.apiserver.k8s.io/v1
      - flowcontrol.apiserver.k8s.io/v1beta3
      - flowcontrol.apiserver.k8s.io/v1beta2
      - flowcontrol.apiserver.k8s.io/v1beta1

  - id: prioritylevel-v1
    summary: PriorityLevelConfiguration moved to v1, which renames its shares and takes zero shares literally.
    kinds: PriorityLevelConfiguration
    from: *old-flow-control
    to: *flow-control
    old-body:
      apiVersion: [flowcontrol.apiserver.k8s.io/v1, flowcontrol.apiserver.k8s.io/v1beta3]
      spec.limited.assuredConcurrencyShares: {is: present}
    steps:
      - to: [flowcontrol.apiserver.k8s.io/v1, flowcontrol.apiserver.k8s.io/v1beta3]
        steps:
          - if: {spec.limited.assuredConcurrencyShares: 0}
            set: {path: spec.limited.assuredConcurrencyShares, value: 30}
          - move: {from: spec.limited.assuredConcurrencyShares, to: spec.limited.nominalConcurrencyShares}
      - from: flowcontrol.apiserver.k8s.io/v1beta3
        steps:
          - if:
              spec.limited.nominalConcurrencyShares: 0
              metadata.annotations."flowcontrol.k8s.io/v1beta3-preserve-zero-concurrency-shares": {is: absent}
            set: {path: spec.limited.nominalConcurrencyShares, value: 30}
          - if:
              spec.limited: {is: present}
              metadata.annotations."flowcontrol.k8s.io/v1beta3-preserve-zero-concurrency-shares": {is: present}
            pin: {path: spec.limited.nominalConcurrencyShares, value: 0, why: required}
          - drop: metadata.annotations."flowcontrol.k8s.io/v1beta3-preserve-zero-concurrency-shares"

  - id: priorityclass-v1
    summary: PriorityClass moved to scheduling.k8s.io/v1 unchanged.
    kinds: PriorityClass
    from: [scheduling.k8s.io/v1alpha1, scheduling.k8s.io/v1beta1]
    to: scheduling.k8s.io/v1

  - id: gang-scheduling
    summary: The alpha versions of Workload and PodGroup each had a shape of their own.
    kinds: [Workload, PodGroup]
    from: [scheduling.k8s.io/v1alpha1, scheduling.k8s.io/v1alpha2]
    advice: Write the object again for the target's version of scheduling.k8s.io.

  - id: runtimeclass-v1
    summary: RuntimeClass moved to node.k8s.io/v1, which has no `spec`.
    kinds: RuntimeClass
    from: [node.k8s.io/v1alpha1, node.k8s.io/v1beta1]
    to: [node.k8s.io/v1, node.k8s.io/v1beta1]
    old-body: {spec.runtimeHandler: {is: present}}
    steps:
      - move: {from: spec.runtimeHandler, to: spec.handler}
      - move: {from: spec, to: .}

  - id: lease-v1
    summary: Lease moved to coordination.k8s.io/v1 unchanged.
    kinds: Lease
    from: coordination.k8s.io/v1beta1
    to: coordination.k8s.io/v1

  - id: leasecandidate-v1beta1
    summary: LeaseCandidate moved to coordination.k8s.io/v1beta1, and names one strategy instead of a list.
    kinds: LeaseCandidate
    from: [coordination.k8s.io/v1alpha1, coordination.k8s.io/v1alpha2]
    to: [coordination.k8s.io/v1beta1, coordination.k8s.io/v1alpha2]
    steps:
      - if: {spec.preferredStrategies: {longer-than: 1}}
        manual: {at: spec.preferredStrategies, say: A candidate now names one strategy., next: Keep one.}
      - set: {path: spec.strategy, copy: "spec.preferredStrategies[0]", after: preferredStrategies}
      - drop: spec.preferredStrategies

  - id: event-v1
    summary: Event moved to events.k8s.io/v1, which needs the fields that say who did what and when.
    kinds: Event
    from: events.k8s.io/v1beta1
    to: events.k8s.io/v1
    steps:
      - if:
          - eventTime: {is: empty}
          - reportingController: {is: empty}
          - reportingInstance: {is: empty}
          - action: {is: empty}
          - reason: {is: empty}
          - type: {not: [Normal, Warning]}
        manual:
          say: v1 needs eventTime, reportingController, reportingInstance, action, reason, and the type Normal or Warning.
          next: Fill in what is missing.
      - if:
          - deprecatedCount: {not: [null, 0]}
          - deprecatedSource: {not: {is: empty}}
          - deprecatedFirstTimestamp: {is: present}
          - deprecatedLastTimestamp: {is: present}
        manual: {say: v1 refuses the fields named deprecated., next: Restate them as eventTime and series.}
      - drop: series.state

  - id: eviction-v1
    summary: Eviction moved to policy/v1 unchanged.
    kinds: Eviction
    from: policy/v1beta1
    to: policy/v1
