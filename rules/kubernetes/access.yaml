format: 1
project: kubernetes
rules:
  - id: rbac-v1
    summary: Roles and bindings moved to rbac.authorization.k8s.io/v1.
    kinds: [Role, ClusterRole, RoleBinding, ClusterRoleBinding]
    from: [rbac.authorization.k8s.io/v1alpha1, rbac.authorization.k8s.io/v1beta1]
    to: rbac.authorization.k8s.io/v1
    steps:
      - from: rbac.authorization.k8s.io/v1alpha1
        each: subjects[]
        steps:
          - drop: apiVersion
          # v1alpha1 ignored a subject's apiGroup, and v1 refuses a wrong one.
          - if:
              - {kind: ServiceAccount, apiGroup: {not: {is: empty}}}
              - apiGroup: {not: [null, "", rbac.authorization.k8s.io]}
            drop: apiGroup
          # Later versions take the star for a user's name.
          - if: {kind: User, name: "*"}
            steps:
              - set: {path: kind, value: Group}
              - set: {path: name, value: "system:authenticated"}
    example:
      before: |
        apiVersion: rbac.authorization.k8s.io/v1beta1
        kind: Role
        metadata:
          name: reader
        rules:
          - apiGroups: [""]
            resources: [pods]
            verbs: [get]
      after: |
        apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata:
          name: reader
        rules:
          - apiGroups: [""]
            resources: [pods]
            verbs: [get]

  - id: access-review-v1
    summary: Access reviews moved to authorization.k8s.io/v1, which spells `groups` in the plural.
    kinds: [SubjectAccessReview, LocalSubjectAccessReview, SelfSubjectAccessReview, SelfSubjectRulesReview]
    from: authorization.k8s.io/v1beta1
    to: authorization.k8s.io/v1
    old-body: {spec.group: {is: present}}
    steps:
      - move: {from: spec.group, to: spec.groups}
    example:
      before: |
        apiVersion: authorization.k8s.io/v1beta1
        kind: SubjectAccessReview
        spec:
          group: [developers]
          resourceAttributes: {verb: get, resource: pods}
      after: |
        apiVersion: authorization.k8s.io/v1
        kind: SubjectAccessReview
        spec:
          groups: [developers]
          resourceAttributes: {verb: get, resource: pods}

  - id: identity-review-v1
    summary: TokenReview and SelfSubjectReview moved to authentication.k8s.io/v1 unchanged.
    kinds: [TokenReview, SelfSubjectReview]
    from: [authentication.k8s.io/v1alpha1, authentication.k8s.io/v1beta1]
    to: [authentication.k8s.io/v1, authentication.k8s.io/v1beta1]
    example:
      before: |
        apiVersion: authentication.k8s.io/v1beta1
        kind: TokenReview
        spec:
          token: example
      after: |
        apiVersion: authentication.k8s.io/v1
        kind: TokenReview
        spec:
          token: example

  - id: csr-v1
    summary: CertificateSigningRequest moved to certificates.k8s.io/v1, which needs its usages and signer written out.
    kinds: CertificateSigningRequest
    from: certificates.k8s.io/v1beta1
    to: certificates.k8s.io/v1
    complete: {spec.request: {is: present}}
    old-body: [{spec.signerName: {is: absent}}, {spec.usages: {is: absent}}]
    steps:
      - pin: {path: spec.usages, value: [digital signature, key encipherment], why: required}
      - if: {spec.usages: {repeats: .}}
        manual: {at: spec.usages, say: v1 refuses a repeated usage., next: Remove the repeat.}
      - if:
          spec.usages:
            contains:
              not: [signing, digital signature, content commitment, key encipherment, key agreement, data encipherment,
                cert sign, crl sign, encipher only, decipher only, any, server auth, client auth, code signing,
                email protection, s/mime, ipsec end system, ipsec tunnel, ipsec user, timestamping, ocsp signing,
                microsoft sgc, netscape sgc]
        manual: {at: spec.usages, say: v1 refuses an unknown usage., next: Correct or remove it.}
      - if: {$patch: false}
        each: spec
        steps:
          - if: {signerName: {is: absent}}
            call:
              name: infer-signer
              signers:
                - signer: kubernetes.io/kube-apiserver-client-kubelet
                  organization: "system:nodes"
                  name-prefix: "system:node:"
                  usages: [digital signature, key encipherment, client auth]
                  hosts: false
                - signer: kubernetes.io/kubelet-serving
                  organization: "system:nodes"
                  name-prefix: "system:node:"
                  usages: [digital signature, key encipherment, server auth]
                  hosts: true
          - if: {signerName: [null, kubernetes.io/legacy-unknown]}
            manual:
              say: The request went to the signer kubernetes.io/legacy-unknown, which v1 refuses.
              next: Set spec.signerName, such as kubernetes.io/kube-apiserver-client for a client certificate.
    example:
      before: |
        apiVersion: certificates.k8s.io/v1beta1
        kind: CertificateSigningRequest
        metadata:
          name: ada
        spec:
          request: |
            LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHTk1FRUNBUUF3RGpFTU1Bb0dBMVVFQXd3RFlXUmhNQ293
            QlFZREsyVndBeUVBZ1NJTEFRNVJpbExwWDJINwpxZVZ3cXlLdEtBd2dmNzRqRWxzdHFTTUt6SHVnQURBRkJnTXJaWEFEUVFB
            N1VWc1pDTk1IQXBWN0dvVmV4TlB4CnhQSUpYYm04Y3pzWFlVWmpHN0hMYVhIeGZJRVBoVFc4YnMxNTh3b0pQY0tOV1dzZVJm
            cWV4aVR1WnUwYWpJOEcKLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==
          signerName: example.com/staff
      after: |
        apiVersion: certificates.k8s.io/v1
        kind: CertificateSigningRequest
        metadata:
          name: ada
        spec:
          request: |
            LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHTk1FRUNBUUF3RGpFTU1Bb0dBMVVFQXd3RFlXUmhNQ293
            QlFZREsyVndBeUVBZ1NJTEFRNVJpbExwWDJINwpxZVZ3cXlLdEtBd2dmNzRqRWxzdHFTTUt6SHVnQURBRkJnTXJaWEFEUVFB
            N1VWc1pDTk1IQXBWN0dvVmV4TlB4CnhQSUpYYm04Y3pzWFlVWmpHN0hMYVhIeGZJRVBoVFc4YnMxNTh3b0pQY0tOV1dzZVJm
            cWV4aVR1WnUwYWpJOEcKLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==
          signerName: example.com/staff
          usages:
          - digital signature
          - key encipherment

  - id: clustertrustbundle-v1
    summary: ClusterTrustBundle moved to certificates.k8s.io/v1 unchanged.
    kinds: ClusterTrustBundle
    from: [certificates.k8s.io/v1alpha1, certificates.k8s.io/v1beta1]
    to: [certificates.k8s.io/v1, certificates.k8s.io/v1beta1]
    example:
      before: |
        apiVersion: certificates.k8s.io/v1alpha1
        kind: ClusterTrustBundle
        metadata:
          name: staff
        spec:
          trustBundle: ${CA_CERTIFICATES}
      after: |
        apiVersion: certificates.k8s.io/v1
        kind: ClusterTrustBundle
        metadata:
          name: staff
        spec:
          trustBundle: ${CA_CERTIFICATES}

  - id: podcertificaterequest
    summary: PodCertificateRequest v1 has neither pkixPublicKey nor proofOfPossession.
    kinds: PodCertificateRequest
    from: [certificates.k8s.io/v1alpha1, certificates.k8s.io/v1beta1]
    advice: The kubelet makes these requests. Remove the file, or write the request again for the target's version.
    example:
      before: |
        apiVersion: certificates.k8s.io/v1alpha1
        kind: PodCertificateRequest
        metadata:
          name: web-0
