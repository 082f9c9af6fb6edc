apiVersion: metallb.io/v1beta2
kind: BGPPeer
metadata:
  name: core
spec: {myASN: 64500, peerASN: 64501, peerAddress: 192.0.2.1}
---
apiVersion: metallb.io/v1beta1
kind: AddressPool
metadata:
  name: lab
spec:
  protocol: bgp
  addresses: [198.51.100.0/27]
