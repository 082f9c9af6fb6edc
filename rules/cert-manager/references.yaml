format: 1
project: cert-manager
rules:
  - id: cert-manager-annotations
    summary: cert-manager reads its annotations and labels under cert-manager.io from 0.11.
    kinds: [Ingress, Secret, Namespace, APIService, CustomResourceDefinition, Certificate, CertificateRequest,
      MutatingWebhookConfiguration, ValidatingWebhookConfiguration]
    steps:
      - if: [{'metadata.*."certmanager.k8s.io/*"': {is: present}}, {webhooks: {mentions: certmanager}}]
        since: "0.11"
        steps:
          - each: [metadata.annotations, metadata.labels, "webhooks[].namespaceSelector.matchLabels"]
            steps:
              - rename:
                  certmanager.k8s.io/issuer: cert-manager.io/issuer
                  certmanager.k8s.io/cluster-issuer: cert-manager.io/cluster-issuer
                  certmanager.k8s.io/inject-ca-from: cert-manager.io/inject-ca-from
                  certmanager.k8s.io/inject-ca-from-secret: cert-manager.io/inject-ca-from-secret
                  certmanager.k8s.io/inject-apiserver-ca: cert-manager.io/inject-apiserver-ca
                  certmanager.k8s.io/allow-direct-injection: cert-manager.io/allow-direct-injection
                  certmanager.k8s.io/alt-names: cert-manager.io/alt-names
                  certmanager.k8s.io/ip-sans: cert-manager.io/ip-sans
                  certmanager.k8s.io/common-name: cert-manager.io/common-name
                  certmanager.k8s.io/issuer-name: cert-manager.io/issuer-name
                  certmanager.k8s.io/issuer-kind: cert-manager.io/issuer-kind
                  certmanager.k8s.io/certificate-name: cert-manager.io/certificate-name
                  certmanager.k8s.io/private-key-secret-name: cert-manager.io/private-key-secret-name
                  certmanager.k8s.io/disable-validation: cert-manager.io/disable-validation
                  certmanager.k8s.io/acme-http01-edit-in-place: acme.cert-manager.io/http01-edit-in-place
                  certmanager.k8s.io/acme-http01-ingress-class: acme.cert-manager.io/http01-ingress-class
          - map:
              path: webhooks[].namespaceSelector.matchExpressions[].key
              values: {certmanager.k8s.io/disable-validation: cert-manager.io/disable-validation}
    example:
      before: |
        apiVersion: networking.k8s.io/v1
        kind: Ingress
        metadata:
          name: web
          annotations:
            certmanager.k8s.io/cluster-issuer: acme
      after: |
        apiVersion: networking.k8s.io/v1
        kind: Ingress
        metadata:
          name: web
          annotations:
            cert-manager.io/cluster-issuer: acme

  - id: cert-manager-solver-annotations
    summary: An Ingress no longer chooses how its domains are validated.
    kinds: Ingress
    steps:
      - each: ['metadata.annotations."certmanager.k8s.io/acme-challenge-type"', 'metadata.annotations."certmanager.k8s.io/acme-dns01-provider"']
        since: "0.11"
        steps:
          - manual:
              say: "{key} has no successor."
              next: Give the issuer a solver whose selector matches these domains, and remove the annotation.
    example:
      before: |
        apiVersion: networking.k8s.io/v1
        kind: Ingress
        metadata:
          name: web
          annotations:
            certmanager.k8s.io/acme-challenge-type: dns01

  - id: cert-manager-issuer-ref
    summary: The built-in issuers skip a request whose issuerRef names the old group.
    kinds: [Certificate, CertificateRequest]
    groups: cert-manager.io
    steps:
      - map: {path: spec.issuerRef.group, values: {certmanager.k8s.io: cert-manager.io}}
    example:
      before: |
        apiVersion: cert-manager.io/v1
        kind: Certificate
        metadata:
          name: web
        spec:
          secretName: web-tls
          dnsNames:
            - example.com
          issuerRef:
            name: ca
            group: certmanager.k8s.io
      after: |
        apiVersion: cert-manager.io/v1
        kind: Certificate
        metadata:
          name: web
        spec:
          secretName: web-tls
          dnsNames:
            - example.com
          issuerRef:
            name: ca
            group: cert-manager.io

  - id: cert-manager-grants
    summary: A role that names cert-manager's old group needs the new ones too.
    kinds: [Role, ClusterRole]
    groups: rbac.authorization.k8s.io
    steps:
      - if: {rules: {mentions: 'certmanager\.k8s\.io'}}
        since: "0.11"
        each: rules
        steps:
          - call:
              name: extend-grants
              group: certmanager.k8s.io
              moved:
                cert-manager.io: [certificates, certificaterequests, issuers, clusterissuers]
                acme.cert-manager.io: [orders, challenges]
    example:
      before: |
        apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata:
          name: reader
        rules:
          - apiGroups:
              - certmanager.k8s.io
            resources:
              - certificates
              - orders
            verbs:
              - get
      after: |
        apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata:
          name: reader
        rules:
          - apiGroups:
              - certmanager.k8s.io
            resources:
              - certificates
              - orders
            verbs:
              - get
          - apiGroups:
              - cert-manager.io
            resources:
              - certificates
            verbs:
              - get
          - apiGroups:
              - acme.cert-manager.io
            resources:
              - orders
            verbs:
              - get
