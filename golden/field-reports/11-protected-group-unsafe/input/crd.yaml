apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata:
  name: migrations.migration.k8s.io
spec:
  group: migration.k8s.io
  names:
    kind: Migration
    plural: migrations
  scope: Cluster
  version: v1alpha1
