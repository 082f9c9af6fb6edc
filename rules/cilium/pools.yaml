format: 1
project: cilium
rules:
  - id: cilium-pool-blocks
    summary: From Cilium 1.16 an address pool has blocks, and no cidrs.
    kinds: CiliumLoadBalancerIPPool
    groups: cilium.io
    breaks: true
    steps:
      - if: {spec.cidrs: {is: present}}
        since: "1.16"
        strict: true
        steps:
          - if: {spec.blocks: {is: absent}}
            move: {from: spec.cidrs, to: spec.blocks}
          - move: {from: spec.cidrs, to: spec.blocks, at: end}
          - if: {spec.allowFirstLastIPs: {is: absent}}
            note:
              say: From Cilium 1.16 a pool hands out the first and the last address of each block too.
              next: 'To keep them back, set `allowFirstLastIPs: "No"`.'
    example:
      options: [--target=cilium=1.16]
      before: |
        apiVersion: cilium.io/v2alpha1
        kind: CiliumLoadBalancerIPPool
        metadata:
          name: public
        spec:
          blocks:
            - cidr: 192.0.2.0/24
          cidrs:
            - cidr: 198.51.100.0/24
      after: |
        apiVersion: cilium.io/v2alpha1
        kind: CiliumLoadBalancerIPPool
        metadata:
          name: public
        spec:
          blocks:
            - cidr: 192.0.2.0/24
            - cidr: 198.51.100.0/24
