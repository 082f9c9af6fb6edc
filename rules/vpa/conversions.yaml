format: 1
project: vpa
rules:
  - id: vpa-v1
    summary: VerticalPodAutoscaler moved to v1 unchanged.
    kinds: &kinds [VerticalPodAutoscaler, VerticalPodAutoscalerCheckpoint]
    from: autoscaling.k8s.io/v1beta2
    to: autoscaling.k8s.io/v1
    steps:
      - if: {$target: {at-least: "1.5"}, spec.updatePolicy.updateMode: Auto}
        note:
          at: spec.updatePolicy.updateMode
          say: The mode Auto is deprecated from VPA 1.5, and acts as Recreate.
          next: Write Recreate or InPlaceOrRecreate.
    example:
      before: |
        apiVersion: autoscaling.k8s.io/v1beta2
        kind: VerticalPodAutoscaler
        metadata:
          name: web
        spec:
          targetRef:
            apiVersion: apps/v1
            kind: Deployment
            name: web
      after: |
        apiVersion: autoscaling.k8s.io/v1
        kind: VerticalPodAutoscaler
        metadata:
          name: web
        spec:
          targetRef:
            apiVersion: apps/v1
            kind: Deployment
            name: web

  - id: vpa-selector
    summary: The first VerticalPodAutoscalers chose their pods by label.
    kinds: *kinds
    from: [poc.autoscaling.k8s.io/v1alpha1, autoscaling.k8s.io/v1beta1]
    advice: Write it for autoscaling.k8s.io/v1, with a targetRef to the workload in place of the selector.
    example:
      before: |
        apiVersion: autoscaling.k8s.io/v1beta1
        kind: VerticalPodAutoscaler
        metadata:
          name: web
        spec:
          selector:
            matchLabels:
              app: web
