format: 1
project: cert-manager
rules:
  - id: cert-manager-certificate-group
    summary: Certificate moved to cert-manager.io, where the common name no longer counts as a DNS name.
    kinds: Certificate
    from: certmanager.k8s.io/v1alpha1
    to: cert-manager.io/v1alpha2
    complete: {spec.secretName: {is: present}}
    steps:
      - if: {spec.acme: {is: present}}
        manual:
          at: spec.acme
          say: How a domain is validated is now set on the issuer.
          next: Write each item of acme.config as an item of the issuer's acme.solvers, remove spec.acme, and run kubefix again.
      - if: {$patch: false, spec.commonName: {not: [null, ""]}}
        steps:
          - if: &no-host {spec.commonName: {is: literal, not: {matches: '^[\w*.-]+$'}}}
            note:
              at: spec.commonName
              say: The common name used to be added to the DNS names. This one is no host name, so it is not added.
          - unless: *no-host
            add: {path: spec.dnsNames, copy: spec.commonName, at: start, after: commonName}
      - if: {"spec.dnsNames[0]": {is: literal, matches: "^.{1,64}$"}}
        pin: {path: spec.commonName, copy: "spec.dnsNames[0]", why: housekeeping, before: dnsNames}
      - &issuer-group
        if: {spec.issuerRef.group: {mentions: '^certmanager\.k8s\.io$'}}
        set: {path: spec.issuerRef.group, value: cert-manager.io}
      - if: {$target: {at-least: "1.18"}, spec.privateKey.rotationPolicy: {is: absent}}
        note:
          say: From cert-manager 1.18 a renewal makes a new private key by default, and from 0.15 there is no default organization.
          next: Set spec.privateKey.rotationPolicy to Never if something pins the key.
    example:
      before: |
        apiVersion: certmanager.k8s.io/v1alpha1
        kind: Certificate
        metadata:
          name: web
        spec:
          secretName: web-tls
          commonName: example.com
          dnsNames:
            - www.example.com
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
          commonName: example.com
          dnsNames:
            - example.com
            - www.example.com
          issuerRef:
            name: ca
            group: cert-manager.io

  - id: cert-manager-issuer-group
    summary: Issuers moved to cert-manager.io, where an ACME issuer needs solvers.
    kinds: [Issuer, ClusterIssuer]
    from: certmanager.k8s.io/v1alpha1
    to: cert-manager.io/v1alpha2
    steps:
      - each: [spec.acme.http01, spec.acme.dns01]
        steps:
          - manual:
              say: acme.{key} is gone, and an ACME issuer without solvers issues nothing.
              next: Write acme.solvers from it and from acme.config of this issuer's Certificates, remove it, and run kubefix again.
      - drop: [spec.acme.http01, spec.acme.dns01]
      # Early releases read keys in any letter case, and their own manifests spelled this one so.
      - if: {spec: {mentions: selfsigned}}
        move: {from: spec.selfsigned, to: spec.selfSigned}
    example:
      before: |
        apiVersion: certmanager.k8s.io/v1alpha1
        kind: Issuer
        metadata:
          name: ca
        spec:
          ca:
            secretName: ca-key-pair
      after: |
        apiVersion: cert-manager.io/v1
        kind: Issuer
        metadata:
          name: ca
        spec:
          ca:
            secretName: ca-key-pair

  - id: cert-manager-request-group
    summary: CertificateRequest moved to cert-manager.io.
    kinds: CertificateRequest
    from: certmanager.k8s.io/v1alpha1
    to: cert-manager.io/v1alpha2
    steps: [*issuer-group]
    example:
      before: |
        apiVersion: certmanager.k8s.io/v1alpha1
        kind: CertificateRequest
        metadata:
          name: web
        spec:
          csr: LS0tLS1CRUdJTg==
          issuerRef:
            name: ca
      after: |
        apiVersion: cert-manager.io/v1
        kind: CertificateRequest
        metadata:
          name: web
        spec:
          request: LS0tLS1CRUdJTg==
          issuerRef:
            name: ca

  - id: cert-manager-order-group
    summary: Orders and challenges moved to acme.cert-manager.io, in another shape.
    kinds: [Order, Challenge]
    from: certmanager.k8s.io/v1alpha1
    advice: cert-manager makes these itself. Remove the object, and keep the Certificate that it came from.
    example:
      before: |
        apiVersion: certmanager.k8s.io/v1alpha1
        kind: Order
        metadata:
          name: web-1
        spec:
          commonName: example.com

  - id: cert-manager-certificate-v1
    summary: Certificate v1 groups its key and subject settings, and spells their values in capitals.
    kinds: Certificate
    from: &old [cert-manager.io/v1alpha2, cert-manager.io/v1alpha3, cert-manager.io/v1beta1]
    to: cert-manager.io/v1
    old-body:
      - spec.organization: {is: present}
      - spec.keyAlgorithm: {is: present}
      - spec.keyEncoding: {is: present}
      - spec.keySize: {is: present}
      - spec.uriSANs: {is: present}
      - spec.emailSANs: {is: present}
    steps:
      - from: [cert-manager.io/v1alpha3, cert-manager.io/v1beta1]
        each: spec.organization
        steps: &revived
          - unsafe:
              say: The old version had no {key}, so it takes effect now, and the certificate is issued again.
              next: Remove the field if the certificate is right as it is.
      - from: cert-manager.io/v1beta1
        each: [spec.keyAlgorithm, spec.keyEncoding, spec.keySize]
        steps: *revived
      - each: spec
        steps:
          - map: {path: keyAlgorithm, values: {rsa: RSA, ecdsa: ECDSA}}
          - map: {path: keyEncoding, values: {pkcs1: PKCS1, pkcs8: PKCS8}}
          - move: {from: organization, to: subject.organizations}
          - move: {from: keyAlgorithm, to: privateKey.algorithm}
          - move: {from: keyEncoding, to: privateKey.encoding}
          - move: {from: keySize, to: privateKey.size}
          - rename: {uriSANs: uris, emailSANs: emailAddresses}
    example:
      before: |
        apiVersion: cert-manager.io/v1alpha2
        kind: Certificate
        metadata:
          name: web
        spec:
          secretName: web-tls
          organization:
            - Example
          keyAlgorithm: ecdsa
          keySize: 256
          dnsNames:
            - example.com
          issuerRef:
            name: ca
      after: |
        apiVersion: cert-manager.io/v1
        kind: Certificate
        metadata:
          name: web
        spec:
          secretName: web-tls
          subject:
            organizations:
              - Example
          privateKey:
            algorithm: ECDSA
            size: 256
          dnsNames:
            - example.com
          issuerRef:
            name: ca

  - id: cert-manager-issuer-v1
    summary: Issuer v1 spells three DNS providers with capitals.
    kinds: [Issuer, ClusterIssuer]
    from: *old
    to: cert-manager.io/v1
    old-body:
      - spec.acme.solvers[].dns01.clouddns: {is: present}
      - spec.acme.solvers[].dns01.azuredns: {is: present}
      - spec.acme.solvers[].dns01.acmedns: {is: present}
    steps:
      - each: spec.acme.solvers[].dns01
        steps:
          - &providers {rename: {clouddns: cloudDNS, azuredns: azureDNS, acmedns: acmeDNS}}
    example:
      before: |
        apiVersion: cert-manager.io/v1alpha2
        kind: ClusterIssuer
        metadata:
          name: acme
        spec:
          acme:
            server: https://acme.example.com/directory
            privateKeySecretRef:
              name: account
            solvers:
              - dns01:
                  clouddns:
                    project: shop
      after: |
        apiVersion: cert-manager.io/v1
        kind: ClusterIssuer
        metadata:
          name: acme
        spec:
          acme:
            server: https://acme.example.com/directory
            privateKeySecretRef:
              name: account
            solvers:
              - dns01:
                  cloudDNS:
                    project: shop

  - id: cert-manager-request-v1
    summary: CertificateRequest v1 calls its csr `request`.
    kinds: CertificateRequest
    from: *old
    to: cert-manager.io/v1
    old-body: {spec.csr: {is: present}}
    steps:
      - &request {move: {from: spec.csr, to: spec.request}}
    example:
      before: |
        apiVersion: cert-manager.io/v1alpha2
        kind: CertificateRequest
        metadata:
          name: web
        spec:
          csr: LS0tLS1CRUdJTg==
          issuerRef:
            name: ca
      after: |
        apiVersion: cert-manager.io/v1
        kind: CertificateRequest
        metadata:
          name: web
        spec:
          request: LS0tLS1CRUdJTg==
          issuerRef:
            name: ca

  - id: cert-manager-order-v1
    summary: Order and Challenge v1 rename a few fields and values.
    kinds: [Order, Challenge]
    from: [acme.cert-manager.io/v1alpha2, acme.cert-manager.io/v1alpha3, acme.cert-manager.io/v1beta1]
    to: acme.cert-manager.io/v1
    steps:
      - *request
      - move: {from: spec.authzURL, to: spec.authorizationURL}
      - map: {path: spec.type, values: {http-01: HTTP-01, dns-01: DNS-01}}
      - each: spec.solver.dns01
        steps: [*providers]
    example:
      before: |
        apiVersion: acme.cert-manager.io/v1alpha2
        kind: Order
        metadata:
          name: web-1
        spec:
          csr: LS0tLS1CRUdJTg==
          dnsNames:
            - example.com
          issuerRef:
            name: acme
      after: |
        apiVersion: acme.cert-manager.io/v1
        kind: Order
        metadata:
          name: web-1
        spec:
          request: LS0tLS1CRUdJTg==
          dnsNames:
            - example.com
          issuerRef:
            name: acme
