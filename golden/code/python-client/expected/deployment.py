from kubernetes import client

LABELS = {"app": "web"}


def deployment():
    container = client.V1Container(name="web", image="nginx")
    template = client.V1PodTemplateSpec(
        metadata=client.V1ObjectMeta(labels=LABELS),
        spec=client.V1PodSpec(containers=[container]))
    # Three, for the rollout.
    spec = client.V1DeploymentSpec(
        replicas=3,
        selector={
            "matchLabels": LABELS
        },
        strategy={
            "rollingUpdate": {
                "maxSurge": 1,
                "maxUnavailable": 1
            }
        },
        template=template)
    body = client.V1Deployment(
        api_version="apps/v1",
        kind="Deployment",
        metadata=client.V1ObjectMeta(name="from-client"),
        spec=spec)
    return body


def deploy():
    api = client.AppsV1Api()
    body = deployment()
    api.create_namespaced_deployment(body=body, namespace="default")
    body.spec.template.spec.containers[0].image = "nginx:1.27"
    api.patch_namespaced_deployment(name="from-client", namespace="default", body=body)
