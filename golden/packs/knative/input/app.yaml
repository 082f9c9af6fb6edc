apiVersion: serving.knative.dev/v1alpha1
kind: Service
metadata:
  name: hello
spec:
  pinned:
    revisionName: hello-00002
    configuration:
      revisionTemplate:
        spec:
          # The only container.
          container:
            image: example.com/hello
---
apiVersion: serving.knative.dev/v1alpha1
kind: Service
metadata:
  name: canary
spec:
  release:
    revisions: [canary-00001, canary-00002]
---
apiVersion: serving.knative.dev/v1alpha1
kind: DomainMapping
metadata:
  name: hello.example.com
spec:
  ref: {apiVersion: serving.knative.dev/v1alpha1, kind: Service, name: hello}
