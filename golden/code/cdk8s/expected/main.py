from cdk8s import App, Chart
from imports import k8s

chart = Chart(App(), "shop")

backend = k8s.IngressBackend(service={"name": "web", "port": {"number": 80}})
path = k8s.HttpIngressPath(path="/", path_type="ImplementationSpecific", backend=backend)
k8s.KubeIngress(
    chart,
    "web",
    spec=k8s.IngressSpec(
        default_backend=backend,
        rules=[k8s.IngressRule(http=k8s.HttpIngressRuleValue(paths=[path]))],
    ),
)

k8s.KubeHorizontalPodAutoscalerV2(
    chart,
    "scale",
    spec=k8s.HorizontalPodAutoscalerSpecV2(
        max_replicas=3,
        scale_target_ref=k8s.CrossVersionObjectReferenceV2(api_version="apps/v1", kind="Deployment", name="web"),
    ),
)
