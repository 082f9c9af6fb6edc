local k = import 'k.libsonnet';
local budget = k.policy.v1.podDisruptionBudget;
local rbac = k.rbac.v1;  // not k.rbac.v1alpha1
local policy = k.policy.v1beta1;

[
  budget.new('web'),
  rbac.role.new('reader') + rbac.role.withRules([rbac.policyRule.withVerbs(['get'])]),
  k.batch.v1.cronJob.new('export'),
  policy.podSecurityPolicy.new('web'),
  k.extensions.v1beta1.ingress.new('shop'),
]
