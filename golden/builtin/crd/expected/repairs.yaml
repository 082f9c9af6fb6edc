apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: routes.example.com
spec:
  group: example.com
  scope: Namespaced
  preserveUnknownFields: false
  names:
    kind: Route
    plural: routes
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        x-kubernetes-preserve-unknown-fields: true
        properties:
          metadata:
            type: object
          spec:
            nullable: true
            x-kubernetes-preserve-unknown-fields: true
            properties:
              port:
                x-kubernetes-int-or-string: true
                anyOf:
                - type: integer
                - type: string
              hosts:
                type: array
                items:
                  x-kubernetes-preserve-unknown-fields: true
                  nullable: true
              options:
                type: object
                x-kubernetes-preserve-unknown-fields: true
              weights:
                type: object
                additionalProperties:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
