import yaml
from kubernetes.client import PolicyV1beta1Api

with open("budget.yaml") as file:
    PolicyV1beta1Api().create_namespaced_pod_disruption_budget("default", yaml.safe_load(file))
