import pulumi
import pulumi_kubernetes as k8s
from pulumi_kubernetes.batch.v1beta1 import CronJob, CronJobSpecArgs

config = pulumi.Config()
labels = {"app_name": "shop"}

k8s.apps.v1beta2.Deployment(
    "shop",
    spec={
        "min_ready_seconds": 5,
        "template": {"metadata": {"labels": {"app_name": "shop"}}, "spec": {"containers": [{"image": "shop:1"}]}},
    },
)

k8s.networking.v1beta1.Ingress(
    "shop",
    api_version="networking.k8s.io/v1beta1",
    opts=pulumi.ResourceOptions(protect=True),
    spec=k8s.networking.v1beta1.IngressSpecArgs(
        backend=k8s.networking.v1beta1.IngressBackendArgs(service_name="shop", service_port=config.get("port")),
        rules=[
            k8s.networking.v1beta1.IngressRuleArgs(
                host="shop.example.com",
                http=k8s.networking.v1beta1.HTTPIngressRuleValueArgs(
                    paths=[
                        k8s.networking.v1beta1.HTTPIngressPathArgs(
                            path="/",
                            backend=k8s.networking.v1beta1.IngressBackendArgs(
                                service_name="shop",  # the front end
                                service_port=80,
                            ),
                        )
                    ],
                ),
            )
        ],
    ),
)

paths = [{"path": f"/{name}", "backend": {"service_name": name, "service_port": "http"}} for name in ("a", "b")]
k8s.extensions.v1beta1.Ingress("tools", spec={"rules": [{"http": {"paths": paths}}]})

CronJob("report", metadata={"labels": labels}, spec=CronJobSpecArgs(schedule="@daily", job_template={}))
