format: 1
project: kyverno
rules:
  - id: kyverno-v2
    summary: Kyverno's exceptions, cleanup policies and context entries moved to v2 unchanged.
    kinds: [PolicyException, CleanupPolicy, ClusterCleanupPolicy, GlobalContextEntry]
    from: [kyverno.io/v2alpha1, kyverno.io/v2beta1]
    to: kyverno.io/v2
    example:
      before: |
        apiVersion: kyverno.io/v2beta1
        kind: CleanupPolicy
        metadata:
          name: old-jobs
        spec:
          schedule: 0 3 * * *
          match:
            any:
              - resources:
                  kinds:
                    - Job
      after: |
        apiVersion: kyverno.io/v2
        kind: CleanupPolicy
        metadata:
          name: old-jobs
        spec:
          schedule: 0 3 * * *
          match:
            any:
              - resources:
                  kinds:
                    - Job

  - id: kyverno-cel
    summary: Kyverno deprecates its own policy language in favour of CEL, and still serves it.
    kinds: [ClusterPolicy, Policy, PolicyException, CleanupPolicy, ClusterCleanupPolicy]
    from: [kyverno.io/v1, kyverno.io/v2]
    advice: Write it again in CEL, as one of the kinds in policies.kyverno.io.
    example:
      before: |
        apiVersion: kyverno.io/v1
        kind: ClusterPolicy
        metadata:
          name: require-labels
        spec:
          validationFailureAction: Audit
