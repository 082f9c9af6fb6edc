format: 1
project: references
rules:
  - id: kyverno-kinds
    summary: A Kyverno policy names kinds as group/version/Kind, and passes over those in a version that is gone.
    kinds: [ClusterPolicy, Policy, PolicyException, CleanupPolicy, ClusterCleanupPolicy]
    groups: kyverno.io
    breaks: true
    steps:
      - each: [spec.match, spec.exclude, "spec.rules[].match", "spec.rules[].exclude"]
        steps:
          - each: [resources.kinds, "any[].resources.kinds", "all[].resources.kinds"]
            steps: &kinds
              - call: {name: follow-kinds}
      - each: spec.rules[].generate.cloneList.kinds
        steps: *kinds
    example:
      options: [--target=kyverno=1.17]
      before: |
        apiVersion: kyverno.io/v1
        kind: ClusterPolicy
        metadata:
          name: owners
        spec:
          rules:
            - name: label
              match:
                resources:
                  kinds: [batch/v1beta1/CronJob]
      after: |
        apiVersion: kyverno.io/v1
        kind: ClusterPolicy
        metadata:
          name: owners
        spec:
          rules:
            - name: label
              match:
                resources:
                  kinds: [batch/v1/CronJob]
