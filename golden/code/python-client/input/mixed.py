from kubernetes import client

api = client.ExtensionsV1beta1Api()
api.list_namespaced_deployment("default")
api.list_pod_security_policy()
api.create_namespaced_ingress(
    "default",
    {"apiVersion": "extensions/v1beta1", "kind": "Ingress", "metadata": {"name": "web"}, "spec": {}},
)
