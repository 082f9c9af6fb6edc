format: 1
project: kyverno
# In 1.20 the CRDs still serve what is removed here, but Kyverno's webhook denies it.
apis:
  - {api: kyverno.io/v2alpha1, kinds: &kinds [PolicyException, CleanupPolicy, ClusterCleanupPolicy], deprecated: "1.11", removed: "1.12"}
  - {api: kyverno.io/v2beta1, kinds: *kinds, introduced: "1.11", deprecated: "1.13", removed: "1.20"}
  - {api: kyverno.io/v2, kinds: *kinds, introduced: "1.12", deprecated: "1.19", removed: "1.20"}
  - {api: kyverno.io/v2alpha1, kinds: GlobalContextEntry, deprecated: "1.17"}
  - {api: kyverno.io/v2beta1, kinds: GlobalContextEntry}
  - {api: kyverno.io/v2, kinds: GlobalContextEntry, introduced: "1.17"}
  - {api: [kyverno.io/v1, kyverno.io/v2beta1], kinds: [ClusterPolicy, Policy], deprecated: "1.19", removed: "1.20"}
