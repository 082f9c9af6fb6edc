apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: migrations.migration.k8s.io
  annotations:
    api-approved.kubernetes.io: unapproved
spec:
  group: migration.k8s.io
  names:
    kind: Migration
    plural: migrations
  scope: Cluster
  preserveUnknownFields: false
  versions:
  - name: v1alpha1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        x-kubernetes-preserve-unknown-fields: true
