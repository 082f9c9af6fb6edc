format: 1
project: kyverno
apis:
  - {api: kyverno.io/v2alpha1, kinds: &kinds [PolicyException, CleanupPolicy, ClusterCleanupPolicy], removed: "1.12"}
  - {api: kyverno.io/v2beta1, kinds: *kinds, deprecated: "1.13"}
  - {api: kyverno.io/v2, kinds: *kinds, introduced: "1.12", deprecated: "1.19"}
  - {api: [kyverno.io/v2alpha1, kyverno.io/v2beta1], kinds: GlobalContextEntry}
  - {api: kyverno.io/v2, kinds: GlobalContextEntry, introduced: "1.17"}
  - {api: kyverno.io/v1, kinds: [ClusterPolicy, Policy], deprecated: "1.19"}
