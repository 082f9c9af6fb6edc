apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata:
  name: jobs.example.com
spec:
  group: example.com
  names:
    kind: Job
    plural: jobs
  version: v1
  validation:
    openAPIV3Schema:
      properties:
        retries:
          type: int
