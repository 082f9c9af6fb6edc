format: 1
project: cluster-api
# The end of v1beta1 is planned for 1.16. Infrastructure providers have releases of their own, and are not here.
apis:
  - &alpha3
    api: cluster.x-k8s.io/v1alpha3
    kinds: [Cluster, Machine, MachineSet, MachineDeployment, MachineHealthCheck]
    introduced: "0.3"
    deprecated: "1.4"
    removed: "1.5"
  - &alpha4
    api: cluster.x-k8s.io/v1alpha4
    kinds: &core [Cluster, ClusterClass, Machine, MachineSet, MachineDeployment, MachineHealthCheck, MachinePool]
    introduced: "0.4"
    deprecated: "1.4"
    removed: "1.6"
  - &beta1 {api: cluster.x-k8s.io/v1beta1, kinds: *core, introduced: "1.0", deprecated: "1.11"}
  - &beta2 {api: cluster.x-k8s.io/v1beta2, kinds: *core, introduced: "1.11"}
  - {api: cluster.x-k8s.io/v1alpha2, kinds: [Cluster, Machine, MachineSet, MachineDeployment], removed: "0.4"}
  - {api: exp.cluster.x-k8s.io/v1alpha3, kinds: MachinePool, removed: "0.4"}
  - {api: bootstrap.cluster.x-k8s.io/v1alpha2, kinds: &bootstrap [KubeadmConfig, KubeadmConfigTemplate], removed: "0.4"}
  - {<<: *alpha3, api: bootstrap.cluster.x-k8s.io/v1alpha3, kinds: *bootstrap}
  - {<<: *alpha4, api: bootstrap.cluster.x-k8s.io/v1alpha4, kinds: *bootstrap}
  - {<<: *beta1, api: bootstrap.cluster.x-k8s.io/v1beta1, kinds: *bootstrap}
  - {<<: *beta2, api: bootstrap.cluster.x-k8s.io/v1beta2, kinds: *bootstrap}
  - {<<: *alpha3, api: controlplane.cluster.x-k8s.io/v1alpha3, kinds: KubeadmControlPlane}
  - {<<: *alpha4, api: controlplane.cluster.x-k8s.io/v1alpha4, kinds: &planes [KubeadmControlPlane, KubeadmControlPlaneTemplate]}
  - {<<: *beta1, api: controlplane.cluster.x-k8s.io/v1beta1, kinds: *planes}
  - {<<: *beta2, api: controlplane.cluster.x-k8s.io/v1beta2, kinds: *planes}
  - {<<: *alpha3, api: addons.cluster.x-k8s.io/v1alpha3, kinds: ClusterResourceSet}
  - {<<: *alpha4, api: addons.cluster.x-k8s.io/v1alpha4, kinds: ClusterResourceSet}
  - {<<: *beta1, api: addons.cluster.x-k8s.io/v1beta1, kinds: ClusterResourceSet}
  - {<<: *beta2, api: addons.cluster.x-k8s.io/v1beta2, kinds: ClusterResourceSet}
