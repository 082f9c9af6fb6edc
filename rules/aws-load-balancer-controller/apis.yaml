format: 1
project: aws-load-balancer-controller
apis:
  - {api: elbv2.k8s.aws/v1alpha1, kinds: TargetGroupBinding}
  - {api: elbv2.k8s.aws/v1beta1, kinds: TargetGroupBinding, introduced: "2.0"}
  - api: gateway.k8s.aws/v1beta1
    kinds: &gateway [LoadBalancerConfiguration, TargetGroupConfiguration, ListenerRuleConfiguration]
    deprecated: "3.5"
  - {api: gateway.k8s.aws/v1, kinds: *gateway, introduced: "3.5"}
