format: 1
project: kubernetes
rules:
  - id: hpa-v2
    summary: HorizontalPodAutoscaler moved to autoscaling/v2, where each metric has a `metric` and a typed `target`.
    kinds: HorizontalPodAutoscaler
    from: [autoscaling/v2beta1, autoscaling/v2beta2]
    to: [autoscaling/v2, autoscaling/v2beta2]
    old-body:
      - spec.metrics[].*.targetAverageUtilization: {is: present}
      - spec.metrics[].*.targetAverageValue: {is: present}
      - spec.metrics[].*.metricName: {is: present}
      - spec.metrics[].*.targetValue: {is: present}
      - &annotated {'metadata.annotations."autoscaling.alpha.kubernetes.io/behavior"': {is: present}, spec.behavior: {is: absent}}
    steps:
      - from: autoscaling/v2beta1
        if: {spec.behavior: {is: present}}
        manual:
          at: spec.behavior
          say: v2beta1 ignored spec.behavior, which would start to steer scaling.
          next: Remove it, or set the apiVersion to autoscaling/v2 if it should apply, and run kubefix again.
      - if: *annotated
        steps:
          - from: autoscaling/v2beta2
            manual:
              say: v2beta2 discarded the behavior annotation.
              next: Remove it, or set the apiVersion to autoscaling/v2 if it should apply, and run kubefix again.
          - unless: {apiVersion: {mentions: v2beta1}}
            unsafe: {say: "The server discards the behavior annotation, which takes effect as a field.", next: Check its values.}
          - move: {from: 'metadata.annotations."autoscaling.alpha.kubernetes.io/behavior"', to: spec.behavior}
          - each: spec.behavior
            steps:
              - call:
                  name: embedded-json
                  keys: [scaleUp, scaleDown, stabilizationWindowSeconds, selectPolicy, policies, type, value, periodSeconds]
              # The annotation was stored as written, but the field takes defaults.
              - from: autoscaling/v2beta1
                unless:
                  scaleUp.stabilizationWindowSeconds: {is: integer}
                  scaleUp.selectPolicy: {is: string}
                  scaleUp.policies: {is: list}
                  scaleDown.selectPolicy: {is: string}
                  scaleDown.policies: {is: list}
                manual:
                  say: The behavior annotation leaves out settings that spec.behavior would fill with defaults.
                  next: To accept the defaults, set the apiVersion to autoscaling/v2 and run kubefix again with --unsafe.
      - if: {$target: {at-least: "1.34"}}
        each: spec.scaleTargetRef
        steps:
          - if: {kind: {is: literal, not: ReplicationController}, name: {is: present}}
            unless:
              - apiVersion: {mentions: '^[^/]+/[^/]+$'}
              - apiVersion: {is: present, not: {is: literal}}
            steps:
              - unless: {kind: [Deployment, ReplicaSet, StatefulSet]}
                manual: {say: The target refuses a scaleTargetRef without an API group., next: Give its full apiVersion.}
              - unsafe:
                  say: The target refuses a scaleTargetRef without an API group, and the fix names apps/v1.
                  next: Check the limits, since an autoscaler that could not find its workload starts to scale it.
              - set: {path: apiVersion, value: apps/v1, before: kind}
      # The name `target` is about to be used for something else.
      - each: spec.metrics[].object
        steps:
          - if: {target.kind: {is: present}}
            move: {from: target, to: describedObject}
      - each: ["spec.metrics[].pods", "spec.metrics[].object", "spec.metrics[].external"]
        steps:
          - move: {from: metricName, to: metric.name}
          - if: {$key: {not: external}}
            move: {from: selector, to: metric.selector}
          - if: {$key: external}
            move: {from: metricSelector, to: metric.selector}
      - each:
          - spec.metrics[].resource
          - spec.metrics[].containerResource
          - spec.metrics[].pods
          - spec.metrics[].object
          - spec.metrics[].external
        steps:
          - if:
              - {targetAverageUtilization: {is: present}, targetAverageValue: {is: present}}
              - {target.type: {is: present, not: Utilization}, targetAverageUtilization: {is: present}}
              - {target.type: {is: present, not: AverageValue}, targetAverageValue: {is: present}}
              - {target.type: {is: present, not: Value}, targetValue: {is: present}}
            manual: {say: A metric has two targets., next: Keep one.}
          - if: {averageValue: {is: present}, targetValue: {mentions: '^0$'}}
            drop: targetValue
          - move: {from: targetAverageUtilization, to: target.averageUtilization}
          - move: {from: targetAverageValue, to: target.averageValue}
          - move: {from: targetValue, to: target.value}
          - move: {from: averageValue, to: target.averageValue}
          - each: target
            steps:
              - if: {type: {is: absent}, averageUtilization: {is: present}}
                set: {path: type, value: Utilization, before: averageUtilization}
              - if: {type: {is: absent}, averageValue: {is: present}}
                set: {path: type, value: AverageValue, before: [value, averageValue]}
              - if: {type: {is: absent}, value: {is: present}}
                set: {path: type, value: Value, before: value}
    example:
      before: |
        apiVersion: autoscaling/v2beta1
        kind: HorizontalPodAutoscaler
        metadata:
          name: web
        spec:
          scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
          maxReplicas: 10
          metrics:
            - type: Resource
              resource:
                name: cpu
                targetAverageUtilization: 70
      after: |
        apiVersion: autoscaling/v2
        kind: HorizontalPodAutoscaler
        metadata:
          name: web
        spec:
          scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
          maxReplicas: 10
          metrics:
            - type: Resource
              resource:
                name: cpu
                target:
                  type: Utilization
                  averageUtilization: 70
