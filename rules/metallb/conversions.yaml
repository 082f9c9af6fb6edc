format: 1
project: metallb
rules:
  - id: metallb-bgppeer
    summary: BGPPeer moved to v1beta2 unchanged.
    kinds: BGPPeer
    from: metallb.io/v1beta1
    to: metallb.io/v1beta2
    example:
      before: |
        apiVersion: metallb.io/v1beta1
        kind: BGPPeer
        metadata:
          name: router
        spec:
          myASN: 64500
          peerASN: 64501
          peerAddress: 192.0.2.1
      after: |
        apiVersion: metallb.io/v1beta2
        kind: BGPPeer
        metadata:
          name: router
        spec:
          myASN: 64500
          peerASN: 64501
          peerAddress: 192.0.2.1

  - id: metallb-addresspool
    summary: An IPAddressPool holds only the addresses of an AddressPool, and an L2Advertisement or BGPAdvertisements announce them.
    kinds: AddressPool
    from: [metallb.io/v1alpha1, metallb.io/v1beta1]
    to: metallb.io/v1beta1
    to-kind: IPAddressPool
    steps:
      - if: [{$patch: true}, {spec.protocol: {not: [layer2, bgp]}}]
        manual:
          say: Its protocol decides what announces the pool, and this does not give one for a whole pool.
          next: Write an IPAddressPool, and name it in the ipAddressPools of an L2Advertisement or a BGPAdvertisement.
      - each: spec
        steps:
          - if: {protocol: layer2, bgpAdvertisements: {is: set}}
            manual: {at: bgpAdvertisements, say: MetalLB refuses these in a layer2 pool., next: Remove them.}
          - if: {protocol: layer2}
            call: {name: add-companions, kind: L2Advertisement, suffix: l2, reference: ipAddressPools}
          - if: {protocol: bgp}
            call: {name: add-companions, kind: BGPAdvertisement, suffix: bgp, reference: ipAddressPools, specs: bgpAdvertisements}
          - drop: [protocol, bgpAdvertisements]
      - unsafe:
          say: These are new objects, and MetalLB refuses a pool that overlaps the old one.
          next: Delete the AddressPool, then apply the pool with its advertisements at once. Until then nothing is announced.
    example:
      before: |
        apiVersion: metallb.io/v1beta1
        kind: AddressPool
        metadata:
          name: office
        spec:
          protocol: layer2
          addresses: [192.0.2.0/24]
      after: |
        apiVersion: metallb.io/v1beta1
        kind: IPAddressPool
        metadata:
          name: office
        spec:
          addresses: [192.0.2.0/24]
        ---
        apiVersion: metallb.io/v1beta1
        kind: L2Advertisement
        metadata:
          name: office-l2
        spec:
          ipAddressPools:
          - office
