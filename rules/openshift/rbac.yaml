format: 1
project: openshift
# Every OpenShift release takes RBAC objects, so these rules need no --target.
apis:
  - api: authorization.openshift.io/v1
    kinds: &kinds [Role, ClusterRole, RoleBinding, ClusterRoleBinding]
    deprecated: "3.7"
  - {api: v1, kinds: *kinds, deprecated: "3.6", removed: "4.11"}
holders:
  - {api: [template.openshift.io/v1, v1], kind: Template, path: "objects[]"}
rules:
  - id: openshift-role
    summary: OpenShift stores its roles as RBAC objects, so tools that compare the two never see them in sync.
    kinds: [Role, ClusterRole]
    from: &old [authorization.openshift.io/v1, v1]
    to: rbac.authorization.k8s.io/v1
    same-object: true
    steps:
      - &protection
        if: {'metadata.annotations."openshift.io/reconcile-protect"': ["true", "false"]}
        each: metadata.annotations
        steps:
          - map: {path: '"openshift.io/reconcile-protect"', values: {"true": "false", "false": "true"}}
          - drop: '"rbac.authorization.kubernetes.io/autoupdate"'
          - move: {from: '"openshift.io/reconcile-protect"', to: '"rbac.authorization.kubernetes.io/autoupdate"'}
      - each: rules[]
        whole: true
        steps:
          - if: {attributeRestrictions: {is: present}}
            manual:
              at: attributeRestrictions
              say: RBAC has no attributeRestrictions, and OpenShift releases differ on whether such a rule grants all or nothing.
              next: Remove the field or the rule, whichever you mean.
          - drop: attributeRestrictions
          - if: {$.kind: Role, nonResourceURLs: {not: {is: empty}}}
            manual: {at: nonResourceURLs, say: RBAC refuses URLs in a Role., next: Move the rule to a ClusterRole.}
          - if:
              apiGroups: {is: absent}
              verbs: &only-star {contains: "*", not: {longer-than: 1}}
              resources: *only-star
              resourceNames: {is: empty}
              nonResourceURLs: {is: empty}
            set: {path: apiGroups, value: ["*"], before: resources}
          - if: {apiGroups: {is: empty}, resources: {not: {is: empty}}}
            steps:
              - set: {path: apiGroups, value: [""], before: resources}
              - if:
                  resources:
                    contains:
                      matches: ^(builds|buildconfigs|deploymentconfigs|image|routes|templates|projects|users|groups|oauth|securitycontextconstraints)
                note:
                  at: resources
                  say: Without apiGroups, the rule covered only the core group, and so none of OpenShift's own resources.
                  next: Add their groups if the role should reach them.
      - each: rules
        steps:
          - call: split-grants
    example:
      before: |
        apiVersion: authorization.openshift.io/v1
        kind: Role
        metadata:
          name: reader
        rules:
          - resources:
              - pods
            verbs:
              - get
      after: |
        apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata:
          name: reader
        rules:
          - apiGroups:
              - ""
            resources:
              - pods
            verbs:
              - get

  - id: openshift-binding
    summary: OpenShift stores its bindings as RBAC objects, so tools that compare the two never see them in sync.
    kinds: [RoleBinding, ClusterRoleBinding]
    from: *old
    to: rbac.authorization.k8s.io/v1
    same-object: true
    old-body:
      - &users {userNames: {is: present}}
      - &groups {groupNames: {is: present}}
      - &system {"subjects[].kind": [SystemUser, SystemGroup]}
      - {roleRef.kind: {is: absent}, roleRef.name: {is: present}, subjects: {is: present}, $patch: false}
    steps:
      - if: {apiVersion: rbac.authorization.k8s.io/v1, roleRef.kind: {is: absent}}
        unless: [*users, *groups, *system]
        unsafe:
          at: roleRef
          say: roleRef has no kind. The fix reads it as OpenShift did, where only a reference with a namespace means a Role.
          next: Check which role you mean.
      - *protection
      # Only the reference's namespace decides what OpenShift binds.
      - if: {roleRef.namespace: {not: [null, ""]}, roleRef: {is: present}}
        steps:
          - if: {kind: ClusterRoleBinding}
            manual: {at: roleRef.namespace, say: A ClusterRoleBinding cannot bind a Role., next: Make it a RoleBinding.}
          - if: {metadata.namespace: {is: present}}
            unless: {roleRef.namespace: {same-as: metadata.namespace}}
            manual: {at: roleRef.namespace, say: A binding cannot bind a Role of another namespace., next: Correct one of the two.}
          - if: {metadata.namespace: {is: absent}}
            note:
              at: roleRef.namespace
              say: The binding was valid only in the namespace {value}, and nothing checks that now.
              next: Set metadata.namespace if it matters.
          - if: {roleRef.kind: {not: [null, Role]}}
            unsafe:
              at: roleRef.kind
              say: roleRef says {value}, but OpenShift binds a Role, because the reference has a namespace.
              next: The fix keeps what was granted. Remove the namespace first if you meant the ClusterRole.
          - set: {path: roleRef.kind, value: Role, before: name}
      - if: {roleRef.namespace: [null, ""], roleRef: {is: present}}
        steps:
          - from: *old
            if: {roleRef.kind: {not: [null, ClusterRole]}}
            steps:
              - unsafe:
                  at: roleRef.kind
                  say: roleRef says {value}, but OpenShift binds the ClusterRole of that name, because the reference has no namespace.
                  next: The fix keeps what was granted. Add roleRef.namespace first if you meant the Role.
              - set: {path: roleRef.kind, value: ClusterRole}
          - if: {roleRef.kind: {is: absent}}
            set: {path: roleRef.kind, value: ClusterRole, before: name}
      - each: roleRef
        steps:
          - set: {path: apiGroup, value: rbac.authorization.k8s.io, before: kind}
          - drop: [namespace, apiVersion, uid, resourceVersion, fieldPath]
      - if: [*users, *groups]
        call:
          name: binding-subjects
          users: userNames
          groups: groupNames
          service-account: system:serviceaccount:((?:[a-z0-9-]|\$\{\w+\})+):((?:[a-z0-9.-]|\$\{\w+\})+)
      - drop: [userNames, groupNames]
      - each: subjects[]
        steps:
          - map: {path: kind, values: {SystemUser: User, SystemGroup: Group}}
          - unless: {kind: [User, Group, ServiceAccount]}
            manual: {say: "A subject must be a User, a Group or a ServiceAccount.", next: Correct its kind.}
          - drop: [apiVersion, uid, resourceVersion, fieldPath]
          - if: {kind: [User, Group]}
            steps:
              - drop: namespace
              - set: {path: apiGroup, value: rbac.authorization.k8s.io, after: kind}
          - if: {kind: ServiceAccount}
            steps:
              - unless: {apiGroup: ""}
                drop: apiGroup
              - if: {$.kind: ClusterRoleBinding, namespace: {is: empty}}
                manual: {say: A ClusterRoleBinding must name the namespace of a ServiceAccount., next: Add it.}
    example:
      before: |
        apiVersion: authorization.openshift.io/v1
        kind: RoleBinding
        metadata:
          name: deployers
        roleRef:
          name: edit
        userNames:
          - ana
          - system:serviceaccount:ci:deployer
      after: |
        apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata:
          name: deployers
        roleRef:
          apiGroup: rbac.authorization.k8s.io
          kind: ClusterRole
          name: edit
        subjects:
          - kind: User
            apiGroup: rbac.authorization.k8s.io
            name: ana
          - kind: ServiceAccount
            name: deployer
            namespace: ci
