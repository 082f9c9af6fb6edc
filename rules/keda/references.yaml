format: 1
project: keda
rules:
  - id: keda-scaledjob
    summary: In keda.sh, what scales jobs is a ScaledJob.
    kinds: ScaledObject
    groups: keda.sh
    steps:
      - if: {spec.jobTargetRef: {is: present}}
        strict: true
        steps:
          - set: {path: kind, value: ScaledJob}
          - drop: [spec.cooldownPeriod, spec.minReplicaCount, spec.scaleTargetRef]
    example:
      before: |
        apiVersion: keda.k8s.io/v1alpha1
        kind: ScaledObject
        metadata:
          name: import
        spec:
          scaleType: job
          cooldownPeriod: 300
          jobTargetRef:
            template:
              spec:
                containers:
                  - name: import
                    image: import
          triggers:
            - type: prometheus
              metadata:
                query: waiting_imports
      after: |
        apiVersion: keda.sh/v1alpha1
        kind: ScaledJob
        metadata:
          name: import
        spec:
          jobTargetRef:
            template:
              spec:
                containers:
                  - name: import
                    image: import
          triggers:
            - type: prometheus
              metadata:
                query: waiting_imports

  - id: keda-grants
    summary: A role that names KEDA's old group needs the new one too.
    kinds: [Role, ClusterRole]
    groups: rbac.authorization.k8s.io
    steps:
      - if: {rules: {mentions: 'keda\.k8s\.io'}}
        since: "2.0"
        each: rules
        steps:
          - call: {name: extend-grants, group: keda.k8s.io, moved: {keda.sh: [scaledobjects, scaledjobs, triggerauthentications]}}
    example:
      before: |
        apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata:
          name: reader
        rules:
          - apiGroups:
              - keda.k8s.io
            resources:
              - scaledobjects
            verbs:
              - get
      after: |
        apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata:
          name: reader
        rules:
          - apiGroups:
              - keda.k8s.io
            resources:
              - scaledobjects
            verbs:
              - get
          - apiGroups:
              - keda.sh
            resources:
              - scaledobjects
            verbs:
              - get
