format: 1
project: aws-load-balancer-controller
rules:
  - id: aws-target-group-binding
    summary: TargetGroupBinding reached v1beta1 unchanged. There is no v1.
    kinds: TargetGroupBinding
    from: elbv2.k8s.aws/v1alpha1
    to: elbv2.k8s.aws/v1beta1
    example:
      before: |
        apiVersion: elbv2.k8s.aws/v1alpha1
        kind: TargetGroupBinding
        metadata:
          name: web
        spec:
          targetGroupARN: arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/web/1
          serviceRef:
            name: web
            port: 80
      after: |
        apiVersion: elbv2.k8s.aws/v1beta1
        kind: TargetGroupBinding
        metadata:
          name: web
        spec:
          targetGroupARN: arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/web/1
          serviceRef:
            name: web
            port: 80

  - id: aws-gateway-v1
    summary: The load balancer controller's Gateway settings moved to v1 unchanged.
    kinds: [LoadBalancerConfiguration, TargetGroupConfiguration, ListenerRuleConfiguration]
    from: gateway.k8s.aws/v1beta1
    to: gateway.k8s.aws/v1
    example:
      before: |
        apiVersion: gateway.k8s.aws/v1beta1
        kind: LoadBalancerConfiguration
        metadata:
          name: public
        spec:
          scheme: internet-facing
      after: |
        apiVersion: gateway.k8s.aws/v1
        kind: LoadBalancerConfiguration
        metadata:
          name: public
        spec:
          scheme: internet-facing
