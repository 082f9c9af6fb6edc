apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata:
  name: releases.example.com
spec:
  group: example.com
  names:
    kind: Release
    plural: releases
  version: v1alpha1
  subresources:
    status: {}
  additionalPrinterColumns:
  - name: Chart
    type: string
    JSONPath: .spec.chart
  validation:
    openAPIV3Schema:
      type: object
      properties:
        spec:
          type: object
          properties:
            chart:
              type: string
            values:
              type: object
---
apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata:
  name: tracers.example.com
spec:
  group: example.com
  names:
    kind: Tracer
    plural: tracers
  scope: Namespaced
  version: v1
