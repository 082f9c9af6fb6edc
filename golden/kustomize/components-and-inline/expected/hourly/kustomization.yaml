apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target:
      group: batch
      version: v1
      labelSelector: tier=jobs
    patch: |-
      - op: replace
        path: /spec/schedule
        value: "@hourly"
