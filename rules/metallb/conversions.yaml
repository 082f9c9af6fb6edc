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
    summary: An IPAddressPool holds only the addresses of an AddressPool, and another object announces them.
    kinds: AddressPool
    from: [metallb.io/v1alpha1, metallb.io/v1beta1]
    advice: >-
      Write an IPAddressPool of the same name with its addresses and autoAssign. Name that in the ipAddressPools of an
      L2Advertisement for `protocol: layer2`, or of a BGPAdvertisement for each of its bgpAdvertisements: without one,
      nothing is announced. Delete the old pool first, since MetalLB refuses pools that overlap.
    example:
      before: |
        apiVersion: metallb.io/v1beta1
        kind: AddressPool
        metadata:
          name: office
        spec:
          protocol: layer2
          addresses: [192.0.2.0/24]
