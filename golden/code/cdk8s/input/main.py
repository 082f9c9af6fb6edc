from cdk8s import App, Chart
from imports import k8s

chart = Chart(App(), "shop")

backend = k8s.IngressBackendV1Beta1(service_name="web", service_port=k8s.IntOrString.from_number(80))
path = k8s.HttpIngressPathV1Beta1(path="/", backend=backend)
k8s.KubeIngressV1Beta1(
    chart,
    "web",
    spec=k8s.IngressSpecV1Beta1(
        backend=backend,
        rules=[k8s.IngressRuleV1Beta1(http=k8s.HttpIngressRuleValueV1Beta1(paths=[path]))],
    ),
)

k8s.KubeHorizontalPodAutoscalerV2Beta2(
    chart,
    "scale",
    spec=k8s.HorizontalPodAutoscalerSpecV2Beta2(
        max_replicas=3,
        scale_target_ref=k8s.CrossVersionObjectReferenceV2Beta2(api_version="apps/v1", kind="Deployment", name="web"),
    ),
)
