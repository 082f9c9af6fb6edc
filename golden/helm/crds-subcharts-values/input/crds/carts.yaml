apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata:
  name: carts.example.com
spec:
  group: example.com
  names: {kind: Cart, plural: carts}
  version: v1
