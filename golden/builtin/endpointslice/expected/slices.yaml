apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata:
  name: zoned
addressType: IPv4
ports:
- port: 80
endpoints:
- addresses: [10.1.2.3]
  nodeName: node-1
  zone: north-a
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata:
  name: any-family
addressType: IPv6
ports:
- port: 80
endpoints:
- addresses: ["2001:db8::1"]
---
apiVersion: discovery.k8s.io/v1beta1
kind: EndpointSlice
metadata:
  name: host-label
addressType: IPv4
ports:
- port: 80
endpoints:
- addresses: [10.1.2.3]
  topology:
    kubernetes.io/hostname: node-1
---
apiVersion: discovery.k8s.io/v1beta1
kind: EndpointSlice
metadata:
  name: other-label
addressType: IPv4
ports:
- port: 80
endpoints:
- addresses: [10.1.2.3]
  topology:
    example.com/rack: r7
