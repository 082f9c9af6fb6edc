# As the server prints it: the items take their names from the list.
apiVersion: extensions/v1beta1
kind: IngressList
items:
- metadata:
    name: bare
  spec:
    backend:
      serviceName: shop
      servicePort: 80
---
# Its items were converted by hand.
apiVersion: batch/v1beta1
kind: CronJobList
items: []
---
# One item stays, and so does the list.
apiVersion: extensions/v1beta1
kind: ReplicaSetList
items:
- metadata:
    name: converts
  spec:
    selector:
      matchLabels: {app: shop}
    template:
      metadata:
        labels: {app: shop}
      spec:
        containers: [{name: shop, image: shop}]
- metadata:
    name: stays
  spec:
    template:
      metadata:
        labels: {version: one}
      spec:
        containers: [{name: shop, image: shop}]
---
apiVersion: rbac.authorization.k8s.io/v1beta1
kind: List
items:
- apiVersion: rbac.authorization.k8s.io/v1beta1
  kind: Role
  metadata:
    name: shop
