apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: shop
spec:
  ignoreDifferences:
    - group: extensions
      kind: Deployment
      jsonPointers: [/spec/replicas]
    - group: apiextensions.k8s.io
      kind: CustomResourceDefinition
      jqPathExpressions: [.spec.conversion.webhookClientConfig.caBundle]
    - group: apps
      kind: Deployment
      jqPathExpressions: ['.spec.template.spec.containers[] | select(.name == "proxy")']
