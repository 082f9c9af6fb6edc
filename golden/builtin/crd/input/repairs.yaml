apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata:
  name: routes.example.com
spec:
  group: example.com
  names:
    kind: Route
    plural: routes
  version: v1
  validation:
    openAPIV3Schema:
      properties:
        metadata:
          type: object
          description: The standard metadata.
        spec:
          properties:
            port:
              anyOf:
              - type: string
              - type: integer
            hosts:
              type: array
            options:
              type: object
              additionalProperties: true
            weights:
              type: object
              additionalProperties:
                type: object
