format: 1
project: cilium
apis:
  - api: cilium.io/v2alpha1
    kinds: &promoted [CiliumBGPClusterConfig, CiliumBGPPeerConfig, CiliumBGPAdvertisement, CiliumBGPNodeConfig,
      CiliumBGPNodeConfigOverride, CiliumCIDRGroup]
    deprecated: "1.18"
  - {api: cilium.io/v2, kinds: *promoted, introduced: "1.18"}
  - {api: cilium.io/v2alpha1, kinds: CiliumLoadBalancerIPPool, deprecated: "1.19"}
  - {api: cilium.io/v2, kinds: CiliumLoadBalancerIPPool, introduced: "1.18"}
  # A patch release of 1.20 has this version in its CRD again, for clusters that once stored it.
  - {api: cilium.io/v2alpha1, kinds: CiliumNodeConfig, deprecated: "1.16", removed: "1.20"}
  - {api: cilium.io/v2, kinds: CiliumNodeConfig, introduced: "1.16"}
  - {api: cilium.io/v2alpha1, kinds: CiliumBGPPeeringPolicy, deprecated: "1.18", removed: "1.19"}
  - {api: cilium.io/v2alpha1, kinds: CiliumEgressNATPolicy, deprecated: "1.12", removed: "1.13"}
