apiVersion: authorization.k8s.io/v1beta1
kind: SubjectAccessReview
spec:
  user: ada
  group: [developers]
  resourceAttributes:
    verb: get
    resource: pods
