format: 1
project: openshift
rules:
  - id: openshift-ungrouped
    summary: OpenShift's own kinds left the bare v1 for groups of their own.
    kinds: [Build, BuildConfig, Image, ImageStream, ImageStreamTag, ImageStreamImage, ImageStreamImport, ImageStreamMapping,
      ImageSignature, Route, Template, Project, ProjectRequest, User, Group, Identity, UserIdentityMapping, OAuthClient,
      OAuthClientAuthorization, OAuthAccessToken, OAuthAuthorizeToken, SecurityContextConstraints, PodSecurityPolicyReview,
      PodSecurityPolicySubjectReview, PodSecurityPolicySelfSubjectReview, ClusterResourceQuota, AppliedClusterResourceQuota,
      ClusterNetwork, HostSubnet, NetNamespace, EgressNetworkPolicy, RoleBindingRestriction, SubjectAccessReview,
      LocalSubjectAccessReview, ResourceAccessReview, LocalResourceAccessReview, SelfSubjectRulesReview, SubjectRulesReview]
    from: v1
    # apis.yaml gives each kind to one of these.
    to: [build.openshift.io/v1, image.openshift.io/v1, route.openshift.io/v1, template.openshift.io/v1,
      project.openshift.io/v1, user.openshift.io/v1, oauth.openshift.io/v1, security.openshift.io/v1, quota.openshift.io/v1,
      network.openshift.io/v1, authorization.openshift.io/v1]
    same-object: true
    example:
      before: |
        apiVersion: v1
        kind: Route
        metadata:
          name: web
        spec:
          to:
            kind: Service
            name: web
      after: |
        apiVersion: route.openshift.io/v1
        kind: Route
        metadata:
          name: web
        spec:
          to:
            kind: Service
            name: web

  - id: openshift-ungrouped-deploymentconfig
    summary: DeploymentConfig left the bare v1 for apps.openshift.io, which keeps only ten old revisions by default.
    kinds: DeploymentConfig
    from: v1
    to: apps.openshift.io/v1
    same-object: true
    steps:
      - pin: {path: spec.revisionHistoryLimit, value: 2147483647, why: housekeeping, before: template}
    example:
      before: |
        apiVersion: v1
        kind: DeploymentConfig
        metadata:
          name: web
        spec:
          replicas: 2
      after: |
        apiVersion: apps.openshift.io/v1
        kind: DeploymentConfig
        metadata:
          name: web
        spec:
          replicas: 2

  - id: openshift-deploymentconfig
    summary: DeploymentConfig is deprecated in favour of Deployment, which never behaves quite the same.
    kinds: DeploymentConfig
    from: apps.openshift.io/v1
    to: apps/v1
    to-kind: Deployment
    opt-in: true
    complete: {"spec.template.spec.containers[].name": {is: present}, spec.template.metadata.labels: {is: present}}
    steps:
      - unsafe:
          say: A Deployment does not roll a failed rollout back, and does not add the label `deploymentconfig` to its pods.
          next: Check that no Service selects on that label, unless the pod template sets it.
      - each: spec
        steps:
          - if: {strategy.type: Custom}
            manual: {at: strategy.type, say: A Deployment has no Custom strategy., next: Choose Rolling or Recreate.}
          - each: [strategy.*Params.pre, strategy.*Params.mid, strategy.*Params.post]
            steps:
              - manual: {say: A Deployment has no lifecycle hooks., next: Move the hook to an init container or a Job.}
          - if: {test: true}
            manual: {at: test, say: A Deployment has no test mode., next: Run the test as a Job.}
          - if: {"triggers[].type": ImageChange}
            manual:
              at: triggers
              say: A Deployment has no ImageChange trigger.
              next: Write a real image and the annotation image.openshift.io/triggers, remove the trigger, and run kubefix again.
          - if: {triggers: {is: list}}
            unless: {"triggers[].type": ConfigChange}
            manual:
              at: triggers
              say: Without a ConfigChange trigger, rollouts were started by hand, and a Deployment starts its own.
              next: Remove `triggers` if that is right, and run kubefix again.
          - pin: {path: replicas, value: 0, before: [selector, template]}
          - if: {selector: {not: {is: empty}}}
            move: {from: selector, to: selector.matchLabels}
          - pin: {path: selector.matchLabels, copy: template.metadata.labels, why: required, before: template}
          - if: {strategy.type: Recreate}
            steps:
              - move: {from: strategy.recreateParams.timeoutSeconds, to: progressDeadlineSeconds}
              - drop: strategy.rollingParams
          - move: {from: strategy.rollingParams.timeoutSeconds, to: progressDeadlineSeconds}
          - drop: [test, triggers, strategy.recreateParams, strategy.customParams, strategy.resources, strategy.labels,
              strategy.annotations, strategy.activeDeadlineSeconds, strategy.rollingParams.intervalSeconds,
              strategy.rollingParams.updatePeriodSeconds]
          - map: {path: strategy.type, values: {Rolling: RollingUpdate}}
          - move: {from: strategy.rollingParams, to: strategy.rollingUpdate}
          # Where only one limit is set, and is not zero, the other was zero.
          - each: strategy.rollingUpdate
            steps:
              - if: {maxUnavailable: {is: absent}, maxSurge: &not-zero {not: [null, 0, "0%"]}}
                pin: {path: maxUnavailable, value: 0}
              - if: {maxSurge: {is: absent}, maxUnavailable: *not-zero}
                pin: {path: maxSurge, value: 0}
      - drop: status
    example:
      before: |
        apiVersion: apps.openshift.io/v1
        kind: DeploymentConfig
        metadata:
          name: web
        spec:
          replicas: 2
          selector:
            app: web
          strategy:
            type: Rolling
            rollingParams:
              maxSurge: 1
          template:
            metadata:
              labels:
                app: web
            spec:
              containers:
                - name: web
                  image: nginx
          triggers:
            - type: ConfigChange
      after: |
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: web
        spec:
          replicas: 2
          selector:
            matchLabels:
              app: web
          strategy:
            type: RollingUpdate
            rollingUpdate:
              maxSurge: 1
              maxUnavailable: 0
          template:
            metadata:
              labels:
                app: web
            spec:
              containers:
                - name: web
                  image: nginx

  - id: openshift-policy
    summary: OpenShift's policies were collections of roles and bindings, and are gone.
    kinds: [Policy, PolicyBinding, ClusterPolicy, ClusterPolicyBinding]
    from: [authorization.openshift.io/v1, v1]
    advice: Write each role and each binding in it as an RBAC object of its own.
    example:
      before: |
        apiVersion: authorization.openshift.io/v1
        kind: PolicyBinding
        metadata:
          name: team
        policyRef:
          namespace: team
