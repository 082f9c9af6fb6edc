format: 1
project: gatekeeper
apis:
  - {api: [templates.gatekeeper.sh/v1alpha1, templates.gatekeeper.sh/v1beta1], kinds: ConstraintTemplate}
  - {api: templates.gatekeeper.sh/v1, kinds: ConstraintTemplate, introduced: "3.6"}
  - {api: [mutations.gatekeeper.sh/v1alpha1, mutations.gatekeeper.sh/v1beta1], kinds: &mutators [Assign, AssignMetadata, ModifySet]}
  - {api: mutations.gatekeeper.sh/v1, kinds: *mutators, introduced: "3.10"}
  - {api: externaldata.gatekeeper.sh/v1alpha1, kinds: Provider, deprecated: "3.11"}
  - {api: externaldata.gatekeeper.sh/v1beta1, kinds: Provider, introduced: "3.11"}
  - {api: expansion.gatekeeper.sh/v1alpha1, kinds: ExpansionTemplate}
  - {api: expansion.gatekeeper.sh/v1beta1, kinds: ExpansionTemplate, introduced: "3.13"}
