apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata:
  name: backups.example.com
spec:
  group: example.com
  names:
    kind: Backup
    plural: backups
  scope: Cluster
  version: v1
  versions:
  - name: v1
    served: true
    storage: true
  - name: v1beta1
    served: true
    storage: false
  subresources:
    status: {}
  additionalPrinterColumns:
  - name: Phase
    type: string
    JSONPath: .status.phase
  validation:
    openAPIV3Schema:
      properties:
        spec:
          type: object
          properties:
            # In days.
            keep:
              type: integer
