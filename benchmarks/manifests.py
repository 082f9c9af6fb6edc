"""Generates manifests on old APIs: the mix that a small service has, and inputs that grow in one way."""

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
DEPLOYMENT = """\
apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: shop
spec:
  template:
    metadata:
      labels:
        app: shop
    spec:
      containers:
      - name: shop
        image: shop
"""
PATH = """\
      {{- if .Values.path# }}
      - path: /#
        backend:
          serviceName: shop
          servicePort: {{ .Values.port# }}
      {{- end }}
"""
ENV = """\
        {{- if .Values.env# }}
        - name: ENV_#
          value: {{ .Values.env# | quote }}
        {{- end }}
"""


def generate(count: int) -> Iterator[str]:
    templates = cycle([WORKLOAD, ACCESS, WORKLOAD, INGRESS, WORKLOAD + "---\n" + ACCESS])
    return (template.format(name=f"service-{index}") for index, template in zip(range(count), templates, strict=False))


def custom_resource_definition(properties: int) -> str:
    return DEFINITION + "".join(PROPERTY.format(index=index) for index in range(properties))


def chart(template: str) -> dict[str, str]:
    return {"Chart.yaml": "apiVersion: v2\nname: shop\nversion: 1.0.0\n", "templates/shop.yaml": template}


def conditional_paths(count: int) -> dict[str, str]:
    head = "apiVersion: extensions/v1beta1\nkind: Ingress\nmetadata:\n  name: shop\nspec:\n  rules:\n  - http:\n"
    return chart(head + "      paths:\n" + "".join(PATH.replace("#", str(index)) for index in range(count)))


def conditional_env(count: int) -> dict[str, str]:
    return chart(DEPLOYMENT + "        env:\n" + "".join(ENV.replace("#", str(index)) for index in range(count)))


def overlay_chain(count: int) -> dict[str, str]:
    files = {"0/kustomization.yaml": "resources:\n- shop.yaml\n", "0/shop.yaml": DEPLOYMENT}
    for index in range(1, count + 1):
        files[f"{index}/kustomization.yaml"] = f"resources:\n- ../{index - 1}\npatches:\n- path: patch.yaml\n"
        files[f"{index}/patch.yaml"] = DEPLOYMENT.partition("  template:")[0] + f"  replicas: {index}\n"
    return files


def long_list(count: int) -> dict[str, str]:
    return {"shop.yaml": DEPLOYMENT + "        args: [" + "a," * count + "a]\n"}
