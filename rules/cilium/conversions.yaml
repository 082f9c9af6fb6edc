format: 1
project: cilium
rules:
  - id: cilium-v2
    summary: Cilium's BGP objects, address pools, CIDR groups and node configurations moved to v2.
    kinds: [CiliumBGPClusterConfig, CiliumBGPPeerConfig, CiliumBGPAdvertisement, CiliumBGPNodeConfig,
      CiliumBGPNodeConfigOverride, CiliumCIDRGroup, CiliumLoadBalancerIPPool, CiliumNodeConfig]
    from: cilium.io/v2alpha1
    to: cilium.io/v2
    steps:
      - each: spec.transport.localPort
        steps:
          - manual: {say: A peer's transport has no localPort in v2., next: "Remove it, and Cilium picks a free port."}
      - each: spec.bgpInstances[].peers[]
        steps:
          - drop: [peerConfigRef.group, peerConfigRef.kind] # which nothing read
      - each: spec.advertisements[]
        steps:
          - if: {advertisementType: Service, service: {is: absent}}
            manual: {say: v2 needs `service` in a Service advertisement., next: List the `service.addresses` to announce.}
          - if: {advertisementType: PodCIDR, selector: {is: present}}
            manual: {at: selector, say: v2 refuses a selector for a PodCIDR advertisement., next: Remove it.}
          - if: {advertisementType: {not: Service}, service: {is: present}}
            manual: {at: service, say: v2 takes `service` only in a Service advertisement., next: Remove it.}
      - if: {kind: CiliumLoadBalancerIPPool, spec.cidrs: {is: present}}
        steps:
          - if: {spec.blocks: {is: absent}}
            move: {from: spec.cidrs, to: spec.blocks}
          - move: {from: spec.cidrs, to: spec.blocks, at: end}
          - if: {spec.allowFirstLastIPs: {is: absent}}
            note:
              say: From Cilium 1.16 a pool hands out the first and the last address of each block too.
              next: 'To keep them back, set `allowFirstLastIPs: "No"`.'
    example:
      before: |
        apiVersion: cilium.io/v2alpha1
        kind: CiliumLoadBalancerIPPool
        metadata:
          name: public
        spec:
          cidrs:
            - cidr: 192.0.2.0/24
      after: |
        apiVersion: cilium.io/v2
        kind: CiliumLoadBalancerIPPool
        metadata:
          name: public
        spec:
          blocks:
            - cidr: 192.0.2.0/24

  - id: cilium-bgp-peering
    summary: Three kinds share the work of a CiliumBGPPeeringPolicy.
    kinds: CiliumBGPPeeringPolicy
    from: cilium.io/v2alpha1
    advice: >-
      Write its routers and neighbours as a CiliumBGPClusterConfig, their timers and passwords as a CiliumBGPPeerConfig,
      and what they announce as a CiliumBGPAdvertisement. The sessions restart when you switch.
    example:
      before: |
        apiVersion: cilium.io/v2alpha1
        kind: CiliumBGPPeeringPolicy
        metadata:
          name: rack

  - id: cilium-egress-nat
    summary: CiliumEgressGatewayPolicy took the place of CiliumEgressNATPolicy, and names the gateway node.
    kinds: CiliumEgressNATPolicy
    from: cilium.io/v2alpha1
    advice: Write a CiliumEgressGatewayPolicy in cilium.io/v2, whose egressGateway selects the node that has the address.
    example:
      before: |
        apiVersion: cilium.io/v2alpha1
        kind: CiliumEgressNATPolicy
        metadata:
          name: billing
