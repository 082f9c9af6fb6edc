"""Generates manifests on old APIs, in the mix that a small service has."""

from collections.abc import Iterator
from itertools import cycle

WORKLOAD = """\
# The {name} service.
apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: {name}
  labels:
    app: {name}
spec:
  replicas: 2  # one for each zone
  template:
    metadata:
      labels:
        app: {name}
    spec:
      serviceAccountName: {name}
      containers:
        - name: {name}
          image: registry.example.com/{name}:1.0
          args: ["--port=8080", "--verbose"]
          env:
            - name: POD_NAME
              valueFrom:
                fieldRef:
                  fieldPath: metadata.name
            - name: DATABASE
              value: postgres://db.example.com/{name}
          ports:
            - name: http
              containerPort: 8080
          readinessProbe:
            httpGet:
              path: /ready
              port: http
          resources:
            limits:
              memory: 256Mi
            requests:
              cpu: 100m
---
apiVersion: v1
kind: Service
metadata:
  name: {name}
spec:
  selector:
    app: {name}
  ports:
    - name: http
      port: 80
      targetPort: http
"""
ACCESS = """\
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {name}
---
apiVersion: rbac.authorization.k8s.io/v1beta1
kind: Role
metadata:
  name: {name}
rules:
  - apiGroups: [""]
    resources:
      - configmaps
      - endpoints
      - pods
    verbs:
      - get
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1beta1
kind: RoleBinding
metadata:
  name: {name}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {name}
subjects:
  - kind: ServiceAccount
    name: {name}
"""
INGRESS = """\
apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata:
  name: {name}
spec:
  rules:
    - host: {name}.example.com
      http:
        paths:
          - path: /
            backend:
              serviceName: {name}
              servicePort: http
"""
DEFINITION = """\
apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata:
  name: carts.example.com
spec:
  group: example.com
  names: {kind: Cart, plural: carts}
  version: v1
  validation:
    openAPIV3Schema:
      properties:
"""
PROPERTY = """\
        field{index}:
          description: What field {index} is for.
          type: object
          properties:
            name:
              type: string
"""


def generate(count: int) -> Iterator[str]:
    templates = cycle([WORKLOAD, ACCESS, WORKLOAD, INGRESS, WORKLOAD + "---\n" + ACCESS])
    return (template.format(name=f"service-{index}") for index, template in zip(range(count), templates, strict=False))


def custom_resource_definition(properties: int) -> str:
    return DEFINITION + "".join(PROPERTY.format(index=index) for index in range(properties))
