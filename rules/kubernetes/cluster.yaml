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
    example:
      before: |
        apiVersion: flowcontrol.apiserver.k8s.io/v1beta2
        kind: FlowSchema
        metadata:
          name: batch
        spec:
          priorityLevelConfiguration:
            name: batch
      after: |
        apiVersion: flowcontrol.apiserver.k8s.io/v1
        kind: FlowSchema
        metadata:
          name: batch
        spec:
          priorityLevelConfiguration:
            name: batch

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
          - from: [flowcontrol.apiserver.k8s.io/v1alpha1, flowcontrol.apiserver.k8s.io/v1beta1, flowcontrol.apiserver.k8s.io/v1beta2]
            if: {spec.limited.nominalConcurrencyShares: {is: present}, spec.limited.assuredConcurrencyShares: {is: absent}}
            unsafe:
              at: spec.limited.nominalConcurrencyShares
              say: The old API ignored nominalConcurrencyShares and used 30.
              next: Check the value, which now takes effect.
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
    example:
      before: |
        apiVersion: flowcontrol.apiserver.k8s.io/v1beta2
        kind: PriorityLevelConfiguration
        metadata:
          name: batch
        spec:
          type: Limited
          limited:
            assuredConcurrencyShares: 10
            limitResponse:
              type: Reject
      after: |
        apiVersion: flowcontrol.apiserver.k8s.io/v1
        kind: PriorityLevelConfiguration
        metadata:
          name: batch
        spec:
          type: Limited
          limited:
            nominalConcurrencyShares: 10
            limitResponse:
              type: Reject

  - id: priorityclass-v1
    summary: PriorityClass moved to scheduling.k8s.io/v1 unchanged.
    kinds: PriorityClass
    from: [scheduling.k8s.io/v1alpha1, scheduling.k8s.io/v1beta1]
    to: scheduling.k8s.io/v1
    example:
      before: |
        apiVersion: scheduling.k8s.io/v1beta1
        kind: PriorityClass
        metadata:
          name: high
        value: 1000
      after: |
        apiVersion: scheduling.k8s.io/v1
        kind: PriorityClass
        metadata:
          name: high
        value: 1000

  - id: gang-scheduling
    summary: The alpha versions of Workload and PodGroup each had a shape of their own.
    kinds: [Workload, PodGroup]
    from: [scheduling.k8s.io/v1alpha1, scheduling.k8s.io/v1alpha2]
    advice: Write the object again for the target's version of scheduling.k8s.io.
    example:
      before: |
        apiVersion: scheduling.k8s.io/v1alpha1
        kind: Workload
        metadata:
          name: training

  - id: runtimeclass-v1
    summary: RuntimeClass moved to node.k8s.io/v1, which has no `spec`.
    kinds: RuntimeClass
    from: [node.k8s.io/v1alpha1, node.k8s.io/v1beta1]
    to: [node.k8s.io/v1, node.k8s.io/v1beta1]
    old-body: {spec.runtimeHandler: {is: present}}
    steps:
      - move: {from: spec.runtimeHandler, to: spec.handler}
      - move: {from: spec, to: .}
    example:
      before: |
        apiVersion: node.k8s.io/v1alpha1
        kind: RuntimeClass
        metadata:
          name: sandbox
        spec:
          runtimeHandler: runsc
      after: |
        apiVersion: node.k8s.io/v1
        kind: RuntimeClass
        metadata:
          name: sandbox
        handler: runsc

  - id: lease-v1
    summary: Lease moved to coordination.k8s.io/v1 unchanged.
    kinds: Lease
    from: coordination.k8s.io/v1beta1
    to: coordination.k8s.io/v1
    example:
      before: |
        apiVersion: coordination.k8s.io/v1beta1
        kind: Lease
        metadata:
          name: leader
        spec:
          leaseDurationSeconds: 15
      after: |
        apiVersion: coordination.k8s.io/v1
        kind: Lease
        metadata:
          name: leader
        spec:
          leaseDurationSeconds: 15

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
    example:
      before: |
        apiVersion: coordination.k8s.io/v1alpha1
        kind: LeaseCandidate
        metadata:
          name: scheduler-a
        spec:
          leaseName: scheduler
          binaryVersion: 1.31.0
          emulationVersion: 1.31.0
          preferredStrategies: [OldestEmulationVersion]
      after: |
        apiVersion: coordination.k8s.io/v1beta1
        kind: LeaseCandidate
        metadata:
          name: scheduler-a
        spec:
          leaseName: scheduler
          binaryVersion: 1.31.0
          emulationVersion: 1.31.0
          strategy: OldestEmulationVersion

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
    example:
      before: |
        apiVersion: events.k8s.io/v1beta1
        kind: Event
        metadata:
          name: scaled
        eventTime: "2020-05-01T10:00:00.000000Z"
        type: Normal
        action: Scale
        reason: Busy
        reportingController: example.com/scaler
        reportingInstance: scaler-1
      after: |
        apiVersion: events.k8s.io/v1
        kind: Event
        metadata:
          name: scaled
        eventTime: "2020-05-01T10:00:00.000000Z"
        type: Normal
        action: Scale
        reason: Busy
        reportingController: example.com/scaler
        reportingInstance: scaler-1

  - id: eviction-v1
    summary: Eviction moved to policy/v1 unchanged.
    kinds: Eviction
    from: policy/v1beta1
    to: policy/v1
    example:
      before: |
        apiVersion: policy/v1beta1
        kind: Eviction
        metadata:
          name: web-0
      after: |
        apiVersion: policy/v1
        kind: Eviction
        metadata:
          name: web-0

  - id: componentstatus
    summary: ComponentStatus is deprecated, and is still served.
    kinds: ComponentStatus
    from: v1
    advice: Ask each component's /livez and /readyz endpoints instead.
    example:
      before: |
        apiVersion: v1
        kind: ComponentStatus
        metadata:
          name: scheduler
