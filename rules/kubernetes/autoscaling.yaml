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
    steps:
      - from: autoscaling/v2beta1
        steps:
          - if: {spec.behavior: {is: present}}
            manual:
              at: spec.behavior
              say: v2beta1 ignored spec.behavior, which would start to steer scaling.
              next: Remove it, or set the apiVersion to autoscaling/v2beta2 if it should apply, and run kubefix again.
          - move: {from: 'metadata.annotations."autoscaling.alpha.kubernetes.io/behavior"', to: spec.behavior}
          - each: spec.behavior
            steps:
              - call:
                  name: embedded-json
                  keys: [scaleUp, scaleDown, stabilizationWindowSeconds, selectPolicy, policies, type, value, periodSeconds]
      # The name `target` is about to be used for something else.
      - each: spec.metrics[].object
        steps:
          - if: {target.kind: {is: present}}
            move: {from: target, to: describedObject}
      - each: ["spec.metrics[].pods", "spec.metrics[].object", "spec.metrics[].external"]
        steps:
          - move: {from: metricName, to: metric.name}
          - move: {from: selector, to: metric.selector}
          - move: {from: metricSelector, to: metric.selector}
      - each:
          - spec.metrics[].resource
          - spec.metrics[].containerResource
          - spec.metrics[].pods
          - spec.metrics[].object
          - spec.metrics[].external
        steps:
          - if: {targetAverageUtilization: {is: present}, targetAverageValue: {is: present}}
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
