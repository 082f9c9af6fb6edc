format: 1
project: metallb
apis:
  - {api: [metallb.io/v1alpha1, metallb.io/v1beta1], kinds: AddressPool, deprecated: "0.13", removed: "0.14"}
  - {api: metallb.io/v1beta1, kinds: [IPAddressPool, L2Advertisement, BGPAdvertisement], introduced: "0.13"}
  - {api: metallb.io/v1beta1, kinds: BGPPeer, deprecated: "0.15"}
  - {api: metallb.io/v1beta2, kinds: BGPPeer, introduced: "0.13"}
