format: 1
project: external-secrets
rules:
  - id: external-secrets-v1beta1
    summary: From v1beta1, dataFrom says how it reads, and templates use another engine.
    kinds: [ExternalSecret, SecretStore, ClusterSecretStore]
    from: external-secrets.io/v1alpha1
    to: external-secrets.io/v1beta1
    steps:
      - each: spec.target.template
        steps:
          - if: [{.: {mentions: '\{\{'}}, {templateFrom: {is: present}}]
            unless: {engineVersion: v2}
            manual: &old-engine
              say: The template is written for engine v1. In v2, values are strings, and several functions have other names.
              next: >-
                Write b64enc, b64dec, fromJson and toJson for base64encode, base64decode, fromJSON and toJSON, replace toBytes
                and the pem functions, set engineVersion to v2, and run kubefix again.
      - &extract
        each: spec.dataFrom[]
        steps:
          - move: {from: key, to: extract.key}
          - move: {from: property, to: extract.property}
          - move: {from: version, to: extract.version}
          - move: {from: conversionStrategy, to: extract.conversionStrategy}
      - each: spec.provider.kubernetes.auth.serviceAccount
        steps:
          - move: {from: serviceAccount, to: .}
    example:
      before: |
        apiVersion: external-secrets.io/v1alpha1
        kind: ExternalSecret
        metadata:
          name: database
        spec:
          secretStoreRef:
            name: vault
          dataFrom:
            - key: shop/database
              version: "2"
      after: |
        apiVersion: external-secrets.io/v1
        kind: ExternalSecret
        metadata:
          name: database
        spec:
          secretStoreRef:
            name: vault
          dataFrom:
            - extract:
                key: shop/database
                version: "2"

  - id: external-secrets-v1
    summary: External Secrets moved to v1, which has only the second template engine.
    kinds: [ExternalSecret, ClusterExternalSecret, SecretStore, ClusterSecretStore]
    from: external-secrets.io/v1beta1
    to: external-secrets.io/v1
    old-body: {"spec.dataFrom[].key": {is: present}}
    steps:
      - each: [spec.target.template, spec.externalSecretSpec.target.template]
        steps:
          - if: {engineVersion: v1}
            manual: *old-engine
      - if: {spec.dataFrom: {mentions: key}}
        steps: [*extract]
      - each: spec.provider.fake.data[].valueMap
        steps:
          - manual: {say: valueMap is gone., next: Put the map into `value` as JSON.}
      - if: {$target: {at-least: "2.0"}}
        each: [spec.provider.alibaba, spec.provider.device42]
        steps:
          - manual: {say: "External Secrets no longer has the provider {key}.", next: Move the secrets to another provider.}
    example:
      before: |
        apiVersion: external-secrets.io/v1beta1
        kind: ExternalSecret
        metadata:
          name: database
        spec:
          secretStoreRef:
            name: vault
          data:
            - secretKey: password
              remoteRef:
                key: shop/database
      after: |
        apiVersion: external-secrets.io/v1
        kind: ExternalSecret
        metadata:
          name: database
        spec:
          secretStoreRef:
            name: vault
          data:
            - secretKey: password
              remoteRef:
                key: shop/database

  - id: external-secrets-predecessor
    summary: kubernetes-external-secrets is another product than the External Secrets Operator.
    kinds: ExternalSecret
    from: kubernetes-client.io/v1
    advice: Write a SecretStore for its backendType, and an external-secrets.io ExternalSecret that names that store.
    example:
      before: |
        apiVersion: kubernetes-client.io/v1
        kind: ExternalSecret
        metadata:
          name: database
        spec:
          backendType: secretsManager
