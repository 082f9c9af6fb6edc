format: 1
project: prometheus-operator
rules:
  - id: prometheus-servicemonitor
    summary: ServiceMonitor moved to v1 unchanged.
    kinds: ServiceMonitor
    from: monitoring.coreos.com/v1alpha1
    to: monitoring.coreos.com/v1
    example:
      before: |
        apiVersion: monitoring.coreos.com/v1alpha1
        kind: ServiceMonitor
        metadata:
          name: web
        spec:
          selector:
            matchLabels: {app: web}
          endpoints:
            - port: metrics
      after: |
        apiVersion: monitoring.coreos.com/v1
        kind: ServiceMonitor
        metadata:
          name: web
        spec:
          selector:
            matchLabels: {app: web}
          endpoints:
            - port: metrics

  - id: prometheus-servers
    summary: A Prometheus or Alertmanager in v1alpha1 describes a server that no current operator runs.
    kinds: [Prometheus, Alertmanager]
    from: monitoring.coreos.com/v1alpha1
    advice: >-
      Write it in monitoring.coreos.com/v1, with a current `version`. Storage is a volumeClaimTemplate now, and
      ruleSelector selects PrometheusRules, where it selected ConfigMaps.
    example:
      before: |
        apiVersion: monitoring.coreos.com/v1alpha1
        kind: Prometheus
        metadata:
          name: main

  - id: prometheus-alertmanagerconfig
    summary: AlertmanagerConfig v1beta1, which needs the operator's conversion webhook, has matchType in place of regex.
    kinds: AlertmanagerConfig
    from: monitoring.coreos.com/v1alpha1
    to: monitoring.coreos.com/v1beta1
    opt-in: true
    steps:
      - each: spec.route.routes[].routes[].routes[].routes[].routes
        steps:
          - manual: {say: The routes are nested more than four deep., next: Give the deeper matchers a matchType by hand.}
      - each:
          - spec.route.matchers[]
          - spec.route.routes[].matchers[]
          - spec.route.routes[].routes[].matchers[]
          - spec.route.routes[].routes[].routes[].matchers[]
          - spec.route.routes[].routes[].routes[].routes[].matchers[]
          - spec.inhibitRules[].sourceMatch[]
          - spec.inhibitRules[].targetMatch[]
        whole: true
        steps:
          - if: {regex: true}
            pin: {path: matchType, value: "=~", why: required}
          - pin: {path: matchType, value: "=", why: required}
          - drop: regex
      - move: {from: spec.muteTimeIntervals, to: spec.timeIntervals}
      - each: spec.receivers[].opsgenieConfigs[].updateAlerts
        steps:
          - manual: {say: updateAlerts is not in v1beta1., next: "Remove it, or stay with v1alpha1."}
      - if: {spec.receivers: {mentions: \boptional\b}}
        manual:
          at: spec.receivers
          say: Most references to a Secret cannot be optional in v1beta1.
          next: Remove `optional`, or stay with v1alpha1.
    example:
      before: |
        apiVersion: monitoring.coreos.com/v1alpha1
        kind: AlertmanagerConfig
        metadata:
          name: shop
        spec:
          route:
            receiver: pager
            matchers:
              - name: service
                value: cart|pay
                regex: true
      after: |
        apiVersion: monitoring.coreos.com/v1beta1
        kind: AlertmanagerConfig
        metadata:
          name: shop
        spec:
          route:
            receiver: pager
            matchers:
              - name: service
                value: cart|pay
                matchType: "=~"
