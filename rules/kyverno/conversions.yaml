format: 1
project: kyverno
rules:
  - id: kyverno-v2
    summary: Kyverno's exceptions, cleanup policies and context entries moved to v2 unchanged.
    kinds: [PolicyException, CleanupPolicy, ClusterCleanupPolicy, GlobalContextEntry]
    from: [kyverno.io/v2alpha1, kyverno.io/v2beta1]
    to: kyverno.io/v2
    example:
      options: [--target=kyverno=1.17]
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
    summary: Kyverno gave up its own policy language for CEL, and from 1.20 denies these kinds in every version.
    kinds: [ClusterPolicy, Policy, PolicyException, CleanupPolicy, ClusterCleanupPolicy]
    from: [kyverno.io/v1, kyverno.io/v2alpha1, kyverno.io/v2beta1, kyverno.io/v2]
    advice: Write it again in CEL, as one of the kinds in policies.kyverno.io, before you upgrade to Kyverno 1.20.
    example:
      before: |
        apiVersion: kyverno.io/v1
        kind: ClusterPolicy
        metadata:
          name: require-labels
        spec:
          validationFailureAction: Audit
