# Places where one object names another's API. A stale name there fails without any error.
format: 1
project: references
rules:
  - id: target-reference
    summary: An autoscaler's or a controller's reference to a workload follows that workload's API.
    kinds: [HorizontalPodAutoscaler, VerticalPodAutoscaler, ScaledObject, Canary, Rollout]
    groups: [autoscaling, autoscaling.k8s.io, keda.sh, flagger.app, argoproj.io]
    steps:
      - each:
          - spec.scaleTargetRef
          - spec.metrics[].object.describedObject
          - spec.targetRef
          - spec.autoscalerRef
          - spec.ingressRef
          - spec.workloadRef
        steps:
          - follow: {api-version: apiVersion}
    example:
      before: |
        apiVersion: autoscaling/v1
        kind: HorizontalPodAutoscaler
        metadata:
          name: web
        spec:
          maxReplicas: 5
          scaleTargetRef:
            apiVersion: extensions/v1beta1
            kind: Deployment
            name: web
      after: |
        apiVersion: autoscaling/v1
        kind: HorizontalPodAutoscaler
        metadata:
          name: web
        spec:
          maxReplicas: 5
          scaleTargetRef:
            apiVersion: apps/v1
            kind: Deployment
            name: web

  - id: owner-reference
    summary: An owner in a removed API is never found, so what it owns outlives it.
    kinds: "*"
    steps:
      - each: metadata.ownerReferences[]
        steps:
          - follow: {api-version: apiVersion}
    example:
      before: |
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: settings
          ownerReferences:
            - {apiVersion: apps/v1beta2, kind: Deployment, name: web, uid: 5f0e1c1a-0000-4000-8000-000000000001}
      after: |
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: settings
          ownerReferences:
            - {apiVersion: apps/v1, kind: Deployment, name: web, uid: 5f0e1c1a-0000-4000-8000-000000000001}

  - id: health-check-reference
    summary: A Flux health check looks its object up by API, and fails on a removed one.
    kinds: Kustomization
    groups: kustomize.toolkit.fluxcd.io
    steps:
      - each: ["spec.healthChecks[]", "spec.healthCheckExprs[]"]
        steps:
          - follow: {api-version: apiVersion}
    example:
      before: |
        apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata:
          name: web
        spec:
          healthChecks:
            - {apiVersion: batch/v1beta1, kind: CronJob, name: report}
      after: |
        apiVersion: kustomize.toolkit.fluxcd.io/v1
        kind: Kustomization
        metadata:
          name: web
        spec:
          healthChecks:
            - {apiVersion: batch/v1, kind: CronJob, name: report}

  - id: argo-cd-reference
    summary: Argo CD matches the differences that it ignores, and a project's resources, by group and kind.
    kinds: [Application, ApplicationSet, AppProject]
    groups: argoproj.io
    steps:
      - each: ["spec.ignoreDifferences[]", "spec.template.spec.ignoreDifferences[]"]
        steps:
          - follow: {group: group, pointers: ["jsonPointers[]"], expressions: ["jqPathExpressions[]"]}
      - each: ["spec.*Whitelist[]", "spec.*Blacklist[]"]
        steps:
          - follow: {group: group}
    example:
      before: |
        apiVersion: argoproj.io/v1alpha1
        kind: Application
        metadata:
          name: web
        spec:
          ignoreDifferences:
            - group: extensions
              kind: Ingress
              jsonPointers: [/spec/backend/serviceName]
      after: |
        apiVersion: argoproj.io/v1alpha1
        kind: Application
        metadata:
          name: web
        spec:
          ignoreDifferences:
            - group: networking.k8s.io
              kind: Ingress
              jsonPointers: [/spec/defaultBackend/service/name]

  - id: extensions-grant
    summary: A role grants resources in the group `extensions`, which they have left.
    kinds: [Role, ClusterRole]
    groups: rbac.authorization.k8s.io
    steps:
      - if: {$target: {at-least: "1.14"}, "rules[].apiGroups": {contains: extensions}}
        each: rules
        steps:
          - call:
              name: extend-grants
              group: extensions
              moved:
                apps: [daemonsets, daemonsets/status, deployments, deployments/scale, deployments/status, replicasets,
                  replicasets/scale, replicasets/status]
                networking.k8s.io: [ingresses, ingresses/status, networkpolicies]
              same-until: {daemonsets: "1.16", deployments: "1.16", replicasets: "1.16", networkpolicies: "1.16", ingresses: "1.22"}
      - if: {$target: {at-least: "1.14", not: {at-least: "1.25"}}, "rules[].apiGroups": {contains: extensions}}
        each: rules
        steps:
          - call:
              name: extend-grants
              group: extensions
              moved: {policy: [podsecuritypolicies]}
              same-until: {podsecuritypolicies: "1.16"}
    example:
      before: |
        apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata:
          name: router
        rules:
          - apiGroups: [extensions]
            resources: [ingresses]
            verbs: [list, watch]
      after: |
        apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata:
          name: router
        rules:
          - apiGroups: [extensions]
            resources: [ingresses]
            verbs: [list, watch]
          - apiGroups: [networking.k8s.io]
            resources: [ingresses]
            verbs: [list, watch]

  - id: admission-rule
    summary: A webhook or an admission policy matches requests by API.
    kinds: [MutatingWebhookConfiguration, ValidatingWebhookConfiguration, MutatingAdmissionPolicy, ValidatingAdmissionPolicy]
    groups: admissionregistration.k8s.io
    steps:
      - each: ["webhooks[].rules[]", "spec.matchConstraints.resourceRules[]"]
        steps:
          - call: {name: unserved-resources, groups: apiGroups, versions: apiVersions, resources: resources}
    example:
      before: |
        apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingWebhookConfiguration
        metadata:
          name: routes
        webhooks:
          - name: routes.example.com
            admissionReviewVersions: [v1]
            sideEffects: None
            clientConfig: {service: {name: routes, namespace: default}}
            rules:
              - {apiGroups: [networking.k8s.io], apiVersions: [v1beta1], resources: [ingresses], operations: [CREATE]}
