apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata:
  name: queues.example.com
spec:
  group: example.com
  names:
    kind: Queue
    plural: queues
  scope: Namespaced
  preserveUnknownFields: false
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
  conversion:
    strategy: Webhook
    webhookClientConfig:
      service:
        namespace: queues
        name: converter
