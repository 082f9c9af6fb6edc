apiVersion: kyverno.io/v2alpha1
kind: PolicyException
metadata:
  name: agents
spec:
  exceptions:
    - {policyName: no-host-path, ruleNames: [volumes]}
  match:
    any:
      - resources: {kinds: [DaemonSet]}
---
apiVersion: kyverno.io/v2alpha1
kind: GlobalContextEntry
metadata:
  name: v2-comes-later
spec:
  kubernetesResource: {group: apps, version: v1, resource: deployments}
---
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata:
  name: has-no-v2
