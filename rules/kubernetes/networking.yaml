format: 1
project: kubernetes
rules:
  - id: ingress-v1
    summary: Ingress moved to networking.k8s.io/v1, which nests its backends and needs a pathType.
    kinds: Ingress
    from: [extensions/v1beta1, networking.k8s.io/v1beta1]
    to: [networking.k8s.io/v1, networking.k8s.io/v1beta1]
    old-body:
      - spec.backend: {is: present}
      - spec.defaultBackend.serviceName: {is: present}
      - spec.rules[].http.paths[].backend.serviceName: {is: present}
      - spec.rules[].http.paths[].backend.servicePort: {is: present}
      - spec.rules[].http.paths[].pathType: {is: absent}
    steps:
      - to: networking.k8s.io/v1
        steps:
          - from: [extensions/v1beta1, networking.k8s.io/v1beta1]
            if: {spec.defaultBackend: {is: present}}
            manual:
              at: spec.defaultBackend
              say: The old API ignored spec.defaultBackend, which would start to take traffic.
              next: Remove it, or rename it to `backend` if it should apply.
          - each: spec.backend.*
            steps:
              - if: {$key: {not: [serviceName, servicePort, service, resource]}}
                manual: {say: "The server ignored {key} here, and strict validation refuses it.", next: Correct or remove it.}
          - move: {from: spec.backend, to: spec.defaultBackend}
          - each: [spec.defaultBackend, "spec.rules[].http.paths[].backend"]
            steps:
              - if: {resource: {is: present}, serviceName: [null, ""], servicePort: [null, "", 0]}
                drop: [serviceName, servicePort]
              - move: {from: serviceName, to: service.name}
              - if: {servicePort: {mentions: '^\d+$', is: string}}
                steps:
                  - note: {at: servicePort, say: "The quoted port was never valid as a name, so it becomes a number."}
                  - replace: {path: servicePort, pattern: '^\d+$', as: integer}
              - if: {servicePort: {is: string}}
                move: {from: servicePort, to: service.port.name}
              - move: {from: servicePort, to: service.port.number}
              - if: {service.port.name: {is: literal, mentions: .}, service.port.number: {is: literal, not: [null, 0]}}
                manual: {say: The backend names its port twice., next: Keep one of the two.}
          # A patch replaces the list of rules whole, so its paths need their type too.
          - each: spec.rules[].http.paths[]
            whole: true
            steps:
              - pin: {path: pathType, value: ImplementationSpecific, why: required, after: path}
          - each: spec.tls[].secretName
            steps:
              - if: {.: {is: literal, mentions: ., not: {matches: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'}}}
                manual: {say: v1 refuses this secretName., next: Name a Secret with a valid DNS name.}
          - each: spec.rules[]
            steps:
              - if: {host: {mentions: '^\*\.'}}
                steps:
                  - if: {http.paths: {mentions: '^\[\]$'}}
                    manual: {say: v1 refuses an empty list of paths under a wildcard host too., next: Remove `http`.}
                  - each: http.paths[]
                    steps:
                      - if:
                          - path: {is: literal, matches: '^[^/]'}
                          - {path: {is: absent}, pathType: &strict {mentions: '^(Exact|Prefix)$'}}
                          - {path: {is: literal, matches: '^$|//|/\.\.?(/|$)|%2[fF]'}, pathType: *strict}
                          - backend.service.name: {is: literal, not: {matches: '^[a-z]([-a-z0-9]*[a-z0-9])?$'}}
                          - backend.service.port.name: {is: literal, not: {matches: '^(?!.*--)[a-z0-9]([-a-z0-9]{0,13}[a-z0-9])?$'}}
                          - {backend.service: {is: present}, backend.service.port: {is: absent}}
                        manual:
                          say: v1 checks the rules of a wildcard host too, and refuses this path or backend.
                          next: Write a plain path that starts with a slash, and name a valid Service and port.
    example:
      before: |
        apiVersion: extensions/v1beta1
        kind: Ingress
        metadata:
          name: web
        spec:
          rules:
            - http:
                paths:
                  - path: /
                    backend:
                      serviceName: web
                      servicePort: 80
      after: |
        apiVersion: networking.k8s.io/v1
        kind: Ingress
        metadata:
          name: web
        spec:
          rules:
            - http:
                paths:
                  - path: /
                    pathType: ImplementationSpecific
                    backend:
                      service:
                        name: web
                        port:
                          number: 80

  - id: ingressclass-v1
    summary: IngressClass moved to networking.k8s.io/v1 unchanged.
    kinds: IngressClass
    from: networking.k8s.io/v1beta1
    to: networking.k8s.io/v1
    example:
      before: |
        apiVersion: networking.k8s.io/v1beta1
        kind: IngressClass
        metadata:
          name: nginx
        spec:
          controller: k8s.io/ingress-nginx
      after: |
        apiVersion: networking.k8s.io/v1
        kind: IngressClass
        metadata:
          name: nginx
        spec:
          controller: k8s.io/ingress-nginx

  - id: networkpolicy-v1
    summary: NetworkPolicy moved to networking.k8s.io/v1 unchanged.
    kinds: NetworkPolicy
    from: extensions/v1beta1
    to: networking.k8s.io/v1
    example:
      before: |
        apiVersion: extensions/v1beta1
        kind: NetworkPolicy
        metadata:
          name: deny-all
        spec:
          podSelector: {}
      after: |
        apiVersion: networking.k8s.io/v1
        kind: NetworkPolicy
        metadata:
          name: deny-all
        spec:
          podSelector: {}

  - id: ip-allocation-v1
    summary: IPAddress and ServiceCIDR moved to networking.k8s.io/v1.
    kinds: [IPAddress, ServiceCIDR]
    from: [networking.k8s.io/v1alpha1, networking.k8s.io/v1beta1]
    to: [networking.k8s.io/v1, networking.k8s.io/v1beta1]
    steps:
      - drop: spec.parentRef.uid
    example:
      before: |
        apiVersion: networking.k8s.io/v1beta1
        kind: ServiceCIDR
        metadata:
          name: extra
        spec:
          cidrs: [10.97.0.0/24]
      after: |
        apiVersion: networking.k8s.io/v1
        kind: ServiceCIDR
        metadata:
          name: extra
        spec:
          cidrs: [10.97.0.0/24]

  - id: endpointslice-v1
    summary: EndpointSlice moved to discovery.k8s.io/v1, where zone and node are fields instead of topology labels.
    kinds: EndpointSlice
    from: [discovery.k8s.io/v1alpha1, discovery.k8s.io/v1beta1]
    to: [discovery.k8s.io/v1, discovery.k8s.io/v1beta1]
    old-body: {"endpoints[].topology": {is: present}}
    steps:
      - if: [{addressType: IP}, {addressType: {is: absent}, endpoints: {is: present}}]
        steps:
          - if: {"endpoints[].addresses": {contains: {matches: ":"}}}
            steps:
              - if: {"endpoints[].addresses": {contains: {not: {matches: ":"}}}}
                manual: {say: A slice now holds addresses of one family only., next: Write one slice for each family.}
              - set: {path: addressType, value: IPv6, after: metadata}
          - unless: {addressType: IPv6}
            set: {path: addressType, value: IPv4, after: metadata}
      - to: discovery.k8s.io/v1
        each: endpoints[]
        steps:
          - from: [discovery.k8s.io/v1alpha1, discovery.k8s.io/v1beta1]
            if: {zone: {is: present}}
            unless: {'topology."topology.kubernetes.io/zone"': {is: present}}
            manual:
              at: zone
              say: The old API ignored `zone`, which would start to steer traffic.
              next: Remove it, or set the apiVersion to discovery.k8s.io/v1 if it should apply, and run kubefix again.
          - move: {from: 'topology."topology.kubernetes.io/zone"', to: zone}
          - from: [discovery.k8s.io/v1alpha1, discovery.k8s.io/v1beta1]
            if: {nodeName: {is: absent}, 'topology."kubernetes.io/hostname"': {is: present}}
            manual:
              at: topology."kubernetes.io/hostname"
              say: v1 cannot store the hostname label, and its successor nodeName may route node-local traffic differently.
              next: If the label is the node's name, add nodeName with that value and run kubefix again. Otherwise remove it.
          - if: {nodeName: {is: absent}}
            move: {from: 'topology."kubernetes.io/hostname"', to: nodeName}
          - if: {'topology."kubernetes.io/hostname"': {same-as: nodeName}}
            drop: topology."kubernetes.io/hostname"
          - each: topology.*
            steps:
              - manual:
                  say: v1 has no place for the topology label {key}.
                  next: Check that nothing reads it, remove it, and run kubefix again.
          - drop: topology
    example:
      before: |
        apiVersion: discovery.k8s.io/v1beta1
        kind: EndpointSlice
        metadata:
          name: db
        addressType: IPv4
        endpoints:
          - addresses: [10.1.2.3]
            topology:
              topology.kubernetes.io/zone: north-a
      after: |
        apiVersion: discovery.k8s.io/v1
        kind: EndpointSlice
        metadata:
          name: db
        addressType: IPv4
        endpoints:
          - addresses: [10.1.2.3]
            zone: north-a

  - id: endpoints
    summary: Endpoints is deprecated in favour of EndpointSlice, and is still served.
    kinds: Endpoints
    from: v1
    advice: Write one EndpointSlice for each address family and set of ports, labelled kubernetes.io/service-name.
    example:
      before: |
        apiVersion: v1
        kind: Endpoints
        metadata:
          name: db
        subsets:
          - addresses: [{ip: 10.1.2.3}]

  - id: clustercidr
    summary: ClusterCIDR was withdrawn.
    kinds: ClusterCIDR
    from: networking.k8s.io/v1alpha1
    advice: It has no successor. Set the ranges with the controller manager's --cluster-cidr, or in your network plugin.
    example:
      before: |
        apiVersion: networking.k8s.io/v1alpha1
        kind: ClusterCIDR
        metadata:
          name: pods
