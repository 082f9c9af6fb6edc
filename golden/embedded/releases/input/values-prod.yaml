anything:
  reader: &reader
    apiVersion: rbac.authorization.k8s.io/v1beta1
    kind: Role
    metadata: {name: reader}
    rules: []
again: *reader
text: "apiVersion: rbac.authorization.k8s.io/v1beta1\nkind: Role\nmetadata: {name: quoted}\n"
autoscaling:
  apiVersion: autoscaling/v2beta1
  kind: HorizontalPodAutoscaler
  spec: {maxReplicas: 3}
