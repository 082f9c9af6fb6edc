format: 1
project: gateway-api
rules:
  - id: gateway-api-v1
    summary: The main kinds of the Gateway API reached v1 unchanged.
    kinds: [GatewayClass, Gateway, HTTPRoute, GRPCRoute, ReferenceGrant]
    from: [gateway.networking.k8s.io/v1alpha2, gateway.networking.k8s.io/v1beta1]
    to: [gateway.networking.k8s.io/v1, gateway.networking.k8s.io/v1beta1]
    example:
      before: |
        apiVersion: gateway.networking.k8s.io/v1beta1
        kind: HTTPRoute
        metadata:
          name: web
        spec:
          parentRefs:
            - name: public
      after: |
        apiVersion: gateway.networking.k8s.io/v1
        kind: HTTPRoute
        metadata:
          name: web
        spec:
          parentRefs:
            - name: public

  - id: gateway-api-stream-routes
    summary: In v1 a TCP, UDP or TLS route has one rule, and a TLS route names its hosts.
    kinds: [TCPRoute, UDPRoute, TLSRoute]
    from: [gateway.networking.k8s.io/v1alpha2, gateway.networking.k8s.io/v1alpha3]
    to: gateway.networking.k8s.io/v1
    steps:
      - if: {spec.rules: {longer-than: 1}}
        manual: {at: spec.rules, say: v1 takes only one rule., next: Put all the backends into one rule.}
      - if: {$patch: false}
        steps:
          - if: {"spec.rules[].backendRefs": {is: absent}}
            manual: {at: spec.rules, say: v1 needs backendRefs in the rule., next: Name a backend.}
          - if: {kind: TLSRoute, spec.hostnames: {is: absent}}
            manual: {at: spec, say: v1 needs hostnames., next: List the server names that the route takes.}
    example:
      before: |
        apiVersion: gateway.networking.k8s.io/v1alpha2
        kind: TCPRoute
        metadata:
          name: database
        spec:
          rules:
            - backendRefs:
                - name: database
                  port: 5432
      after: |
        apiVersion: gateway.networking.k8s.io/v1
        kind: TCPRoute
        metadata:
          name: database
        spec:
          rules:
            - backendRefs:
                - name: database
                  port: 5432

  - id: gateway-api-backend-tls
    summary: BackendTLSPolicy takes a list of targets, and calls its settings `validation`.
    kinds: BackendTLSPolicy
    from: [gateway.networking.k8s.io/v1alpha2, gateway.networking.k8s.io/v1alpha3]
    to: [gateway.networking.k8s.io/v1, gateway.networking.k8s.io/v1alpha3]
    old-body: [{spec.targetRef: {is: present}}, {spec.tls: {is: present}}]
    steps:
      - if: {spec.targetRef.namespace: {is: present, not: {same-as: metadata.namespace}}}
        manual:
          at: spec.targetRef.namespace
          say: A policy now applies only in its own namespace.
          next: Move it to the namespace of its target, and remove this field.
      - drop: spec.targetRef.namespace
      - move: {from: spec.targetRef, to: spec.targetRefs, at: end}
      - each: spec.tls
        steps:
          - rename: {caCertRefs: caCertificateRefs, wellKnownCACerts: wellKnownCACertificates}
      - move: {from: spec.tls, to: spec.validation}
    example:
      before: |
        apiVersion: gateway.networking.k8s.io/v1alpha2
        kind: BackendTLSPolicy
        metadata:
          name: web
        spec:
          targetRef:
            group: ""
            kind: Service
            name: web
          tls:
            hostname: web.example.com
            wellKnownCACerts: System
      after: |
        apiVersion: gateway.networking.k8s.io/v1
        kind: BackendTLSPolicy
        metadata:
          name: web
        spec:
          targetRefs:
          - group: ""
            kind: Service
            name: web
          validation:
            hostname: web.example.com
            wellKnownCACertificates: System

  - id: gateway-api-reference-policy
    summary: ReferencePolicy was renamed ReferenceGrant.
    kinds: ReferencePolicy
    from: gateway.networking.k8s.io/v1alpha2
    to: gateway.networking.k8s.io/v1alpha2
    to-kind: ReferenceGrant
    example:
      before: |
        apiVersion: gateway.networking.k8s.io/v1alpha2
        kind: ReferencePolicy
        metadata:
          name: routes
        spec:
          from:
            - group: gateway.networking.k8s.io
              kind: HTTPRoute
              namespace: web
          to:
            - group: ""
              kind: Service
      after: |
        apiVersion: gateway.networking.k8s.io/v1
        kind: ReferenceGrant
        metadata:
          name: routes
        spec:
          from:
            - group: gateway.networking.k8s.io
              kind: HTTPRoute
              namespace: web
          to:
            - group: ""
              kind: Service

  - id: gateway-api-v1alpha1
    summary: The first Gateway API had gateways select their routes.
    kinds: [GatewayClass, Gateway, HTTPRoute, TCPRoute, TLSRoute, UDPRoute, BackendPolicy]
    from: networking.x-k8s.io/v1alpha1
    advice: Write it again for gateway.networking.k8s.io, where a route names its gateways in parentRefs and its services in backendRefs.
    example:
      before: |
        apiVersion: networking.x-k8s.io/v1alpha1
        kind: HTTPRoute
        metadata:
          name: web
        spec:
          rules:
            - forwardTo:
                - serviceName: web
                  port: 80
