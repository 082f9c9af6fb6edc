apiVersion: serving.knative.dev/v1
kind: Service
metadata:
  name: hello
spec:
  traffic:
  - revisionName: hello-00002
    percent: 100
  template:
    spec:
      # The only container.
      containers:
      - image: example.com/hello
---
apiVersion: serving.knative.dev/v1alpha1
kind: Service
metadata:
  name: canary
spec:
  release:
    revisions: [canary-00001, canary-00002]
---
apiVersion: serving.knative.dev/v1beta1
kind: DomainMapping
metadata:
  name: hello.example.com
spec:
  ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: hello}
