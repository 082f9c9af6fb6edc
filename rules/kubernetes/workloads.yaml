format: 1
project: kubernetes
newest: "1.37" # later dates in lifecycle.csv are projections
rules:
  - id: deployment-v1
    summary: Deployment moved to apps/v1, which needs a selector and has other rollout defaults.
    kinds: Deployment
    from: [extensions/v1beta1, apps/v1beta1, apps/v1beta2]
    to: apps/v1
    complete: &complete
      - {"spec.template.spec.containers[].image": {is: present}, spec.template.metadata.labels: {not: {is: empty}}}
      - {"spec.template.spec.containers[].image": {is: present}, spec.selector: {is: present}}
    old-body:
      - spec.selector: {is: absent}
      - spec.rollbackTo: {is: present}
    steps:
      - &live-selector
        if: {spec.selector: {is: empty}, $patch: false}
        pin: {path: spec.selector, selects: spec.template.metadata.labels, before: template}
      - &selector
        if: {spec.selector: {is: empty}, $patch: false}
        steps:
          - pin: {path: spec.selector.matchLabels, copy: spec.template.metadata.labels, why: required, before: template}
          - each: spec.template.metadata.labels.*
            steps:
              - if: {.: {mentions: '\{\{.*\b(rand[A-Z]\w+|uuidv4|now)\b'}}
                manual:
                  say: The label {key} differs each time that it is rendered, so a selector cannot repeat it.
                  next: Write a selector without it, and recreate the workload.
              - if:
                  - $key: {matches: '(?i)(version|chart|(^|[-_./])(revision|commit|sha|hash|checksum|tag))$'}
                  - .: {mentions: '\.Chart\.(App)?Version|\.Release\.(Revision|Time)|\.tag\b|[iI]mageTag\b'}
                # A version that is part of the name changes only in a new workload.
                unless: {.: {suffix-of: $.metadata.name}}
                steps:
                  - unless: {$.kind: StatefulSet}
                    unsafe:
                      say: The selector must repeat the label {key}, which can then never change again.
                      next: Either accept that label for good, or write a selector without it and recreate the workload.
                  - if: {$.kind: StatefulSet}
                    note:
                      say: The selector repeats the label {key}, which the old API did not let change either.
                      next: To change it, write a selector without it and recreate the StatefulSet.
      - &labels
        from: [extensions/v1beta1, apps/v1beta1]
        pin: {path: metadata.labels, copy: spec.template.metadata.labels, why: housekeeping}
      - from: extensions/v1beta1
        unless:
          - spec.strategy.type: Recreate
          - spec.strategy.rollingUpdate.maxSurge: {is: set}
            spec.strategy.rollingUpdate.maxUnavailable: {is: set}
        steps:
          - pin: {path: spec.strategy.rollingUpdate.maxSurge, value: 1, before: template}
          - pin: {path: spec.strategy.rollingUpdate.maxUnavailable, value: 1, before: template}
      - from: extensions/v1beta1
        pin: {path: spec.revisionHistoryLimit, value: 2147483647, why: housekeeping, before: template}
      - from: apps/v1beta1
        pin: {path: spec.revisionHistoryLimit, value: 2, why: housekeeping, before: template}
      - from: extensions/v1beta1
        if: {spec.progressDeadlineSeconds: {is: absent}}
        steps:
          # The new default of 600 is refused unless it exceeds minReadySeconds.
          - if: {spec.minReadySeconds: {at-least: 600}}
            pin: {path: spec.progressDeadlineSeconds, value: 2147483647, why: required, before: template}
          - pin: {path: spec.progressDeadlineSeconds, value: 2147483647, why: housekeeping, before: template}
      - if: {spec.rollbackTo: {is: present}}
        note:
          at: spec.rollbackTo
          say: spec.rollbackTo was a one-time command that apps/v1 lacks, so it is dropped.
          next: Use `kubectl rollout undo` to roll back.
      - drop: spec.rollbackTo
    example:
      before: |
        apiVersion: extensions/v1beta1
        kind: Deployment
        metadata:
          name: web
        spec:
          template:
            metadata:
              labels:
                app: web
            spec:
              containers:
                - name: web
                  image: nginx
      after: |
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: web
        spec:
          selector:
            matchLabels:
              app: web
          strategy:
            rollingUpdate:
              maxSurge: 1
              maxUnavailable: 1
          template:
            metadata:
              labels:
                app: web
            spec:
              containers:
                - name: web
                  image: nginx

  - id: daemonset-v1
    summary: DaemonSet moved to apps/v1, which needs a selector and replaces pods on every change by default.
    kinds: DaemonSet
    from: [extensions/v1beta1, apps/v1beta2]
    to: apps/v1
    complete: *complete
    old-body:
      - spec.selector: {is: absent}
      - spec.templateGeneration: {is: present}
    steps:
      - *live-selector
      - *selector
      - *labels
      - from: extensions/v1beta1
        pin: {path: spec.updateStrategy.type, value: OnDelete, before: [template, rollingUpdate]}
      - drop: spec.templateGeneration
      - from: [extensions/v1beta1, apps/v1beta2]
        each: spec.updateStrategy.rollingUpdate
        steps:
          - if: {maxSurge: {not: [null, 0, 0%]}, maxUnavailable: {not: [0, 0%]}}
            manual:
              at: maxSurge
              say: The old API ignored maxSurge, and apps/v1 refuses it unless maxUnavailable is 0.
              next: Remove it, or set maxUnavailable to 0.
    example:
      before: |
        apiVersion: extensions/v1beta1
        kind: DaemonSet
        metadata:
          name: fluentd
        spec:
          template:
            metadata:
              labels:
                app: fluentd
            spec:
              containers:
                - name: fluentd
                  image: fluentd
      after: |
        apiVersion: apps/v1
        kind: DaemonSet
        metadata:
          name: fluentd
        spec:
          selector:
            matchLabels:
              app: fluentd
          updateStrategy:
            type: OnDelete
          template:
            metadata:
              labels:
                app: fluentd
            spec:
              containers:
                - name: fluentd
                  image: fluentd

  - id: statefulset-v1
    summary: StatefulSet moved to apps/v1, which needs a selector and replaces pods on every change by default.
    kinds: StatefulSet
    from: [apps/v1beta1, apps/v1beta2]
    to: apps/v1
    complete: *complete
    old-body: {spec.selector: {is: absent}}
    steps:
      - *live-selector
      - *selector
      - *labels
      - from: apps/v1beta1
        if: {spec.updateStrategy.rollingUpdate: {is: absent}}
        pin: {path: spec.updateStrategy.type, value: OnDelete, before: template}
      - from: [apps/v1beta1, apps/v1beta2]
        each:
          - spec.minReadySeconds
          - spec.ordinals
          - spec.persistentVolumeClaimRetentionPolicy
          - spec.updateStrategy.rollingUpdate.maxUnavailable
        steps: &goes-live
          - unsafe: {say: "The old API ignored {key}, which now takes effect.", next: Check it or remove it.}
    example:
      before: |
        apiVersion: apps/v1beta1
        kind: StatefulSet
        metadata:
          name: redis
        spec:
          serviceName: redis
          template:
            metadata:
              labels:
                app: redis
            spec:
              containers:
                - name: redis
                  image: redis
      after: |
        apiVersion: apps/v1
        kind: StatefulSet
        metadata:
          name: redis
        spec:
          serviceName: redis
          selector:
            matchLabels:
              app: redis
          updateStrategy:
            type: OnDelete
          template:
            metadata:
              labels:
                app: redis
            spec:
              containers:
                - name: redis
                  image: redis

  - id: replicaset-v1
    summary: ReplicaSet moved to apps/v1, which needs a selector.
    kinds: ReplicaSet
    from: [extensions/v1beta1, apps/v1beta2]
    to: apps/v1
    complete: *complete
    old-body: {spec.selector: {is: absent}}
    steps: [*live-selector, *selector, *labels]
    example:
      before: |
        apiVersion: extensions/v1beta1
        kind: ReplicaSet
        metadata:
          name: nginx
        spec:
          template:
            metadata:
              labels:
                app: nginx
            spec:
              containers:
                - name: nginx
                  image: nginx
      after: |
        apiVersion: apps/v1
        kind: ReplicaSet
        metadata:
          name: nginx
        spec:
          selector:
            matchLabels:
              app: nginx
          template:
            metadata:
              labels:
                app: nginx
            spec:
              containers:
                - name: nginx
                  image: nginx

  - id: controllerrevision-v1
    summary: ControllerRevision moved to apps/v1 unchanged.
    kinds: ControllerRevision
    from: [apps/v1beta1, apps/v1beta2]
    to: apps/v1
    example:
      before: |
        apiVersion: apps/v1beta2
        kind: ControllerRevision
        metadata:
          name: redis-1
        revision: 1
        data: {spec: {}}
      after: |
        apiVersion: apps/v1
        kind: ControllerRevision
        metadata:
          name: redis-1
        revision: 1
        data: {spec: {}}

  - id: cronjob-v1
    summary: CronJob moved to batch/v1, where a time zone is a field and no longer part of the schedule.
    kinds: CronJob
    from: [batch/v2alpha1, batch/v1beta1]
    to: [batch/v1, batch/v1beta1]
    old-body: &zoned {spec.schedule: {mentions: '^(CRON_)?TZ=\S+\s'}}
    steps:
      - if: *zoned
        steps:
          - if: {$target: {at-least: "1.25"}, $current: {not: {at-least: "1.25"}}}
            manual:
              at: spec.schedule
              say: The time zone in the schedule must move to spec.timeZone, which clusters before 1.25 drop.
              next: Convert this once the cluster runs 1.25, or restate the schedule in the controller's time zone.
          - if: {$current: {at-least: "1.25"}}
            steps:
              - if: {spec.timeZone: {is: present}}
                manual: {at: spec.timeZone, say: The schedule names a time zone too., next: Keep only spec.timeZone.}
              - needs: "1.25"
              - set: {path: spec.timeZone, copy: spec.schedule, after: schedule}
              - replace: {path: spec.timeZone, pattern: '^(?:CRON_)?TZ=(\S+)\s.*', with: '\1'}
              - replace: {path: spec.schedule, pattern: '^(?:CRON_)?TZ=\S+\s+', with: ""}
    example:
      before: |
        apiVersion: batch/v1beta1
        kind: CronJob
        metadata:
          name: report
        spec:
          schedule: CRON_TZ=Europe/Oslo 0 3 * * *
          jobTemplate:
            spec:
              template:
                spec:
                  restartPolicy: Never
                  containers:
                    - name: report
                      image: busybox
      after: |
        apiVersion: batch/v1
        kind: CronJob
        metadata:
          name: report
        spec:
          schedule: "0 3 * * *"
          timeZone: Europe/Oslo
          jobTemplate:
            spec:
              template:
                spec:
                  restartPolicy: Never
                  containers:
                    - name: report
                      image: busybox

  - id: pdb-v1
    summary: PodDisruptionBudget moved to policy/v1, where an empty selector selects every pod instead of none.
    kinds: PodDisruptionBudget
    from: policy/v1beta1
    to: policy/v1
    steps:
      - if:
          spec.selector: {is: present}
          spec.selector.matchLabels: {is: empty}
          spec.selector.matchExpressions: {is: empty}
        steps:
          - note:
              at: spec.selector
              say: The empty selector selected no pod, and would select all in policy/v1, so it is removed.
              next: "If the budget is meant for every pod of the namespace, write `selector: {}` again."
          - drop: spec.selector
      - each: spec.unhealthyPodEvictionPolicy
        steps: *goes-live
    example:
      before: |
        apiVersion: policy/v1beta1
        kind: PodDisruptionBudget
        metadata:
          name: web
        spec:
          minAvailable: 1
          selector: {}
      after: |
        apiVersion: policy/v1
        kind: PodDisruptionBudget
        metadata:
          name: web
        spec:
          minAvailable: 1
