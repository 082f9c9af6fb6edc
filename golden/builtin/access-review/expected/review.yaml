apiVersion: authorization.k8s.io/v1
kind: SubjectAccessReview
spec:
  user: ada
  groups: [developers]
  resourceAttributes:
    verb: get
    resource: pods
