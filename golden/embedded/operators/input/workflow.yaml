apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  name: scale
spec:
  templates:
    - name: create
      resource:
        action: create
        manifest: |
          apiVersion: autoscaling/v2beta1
          kind: HorizontalPodAutoscaler
          metadata:
            name: {{inputs.parameters.name}}
          spec:
            scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
            maxReplicas: 5
            metrics:
              - type: Resource
                resource:
                  name: cpu
                  targetAverageUtilization: 80
