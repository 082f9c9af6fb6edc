import pulumi
import pulumi_kubernetes as k8s
from pulumi_kubernetes.batch.v1 import CronJob, CronJobSpecArgs

config = pulumi.Config()
labels = {"app_name": "shop"}

k8s.apps.v1.Deployment(
    "shop",
    spec={
        "min_ready_seconds": 5,
        "selector": {
            "match_labels": {"app_name": "shop"},
        },
        "template": {"metadata": {"labels": {"app_name": "shop"}}, "spec": {"containers": [{"image": "shop:1"}]}},
    },
)

k8s.networking.v1.Ingress(
    "shop",
    api_version="networking.k8s.io/v1",
    opts=pulumi.ResourceOptions(protect=True),
    spec=k8s.networking.v1.IngressSpecArgs(
        default_backend=k8s.networking.v1.IngressBackendArgs(service={"name": "shop", "port": pulumi.Output.from_input(config.get("port")).apply(lambda port: {"name": port} if isinstance(port, str) else {"number": port})}),
        rules=[
            k8s.networking.v1.IngressRuleArgs(
                host="shop.example.com",
                http=k8s.networking.v1.HTTPIngressRuleValueArgs(
                    paths=[
                        k8s.networking.v1.HTTPIngressPathArgs(
                            path="/",
                            path_type="ImplementationSpecific",
                            backend=k8s.networking.v1.IngressBackendArgs(
                                service={
                                    "name": "shop",  # the front end
                                    "port": {
                                        "number": 80,
                                    },
                                },
                            ),
                        )
                    ],
                ),
            )
        ],
    ),
)

paths = [{"path": f"/{name}", "path_type": "ImplementationSpecific", "backend": {"service": {"name": name, "port": {"name": "http"}}}} for name in ("a", "b")]
k8s.networking.v1.Ingress("tools", spec={"rules": [{"http": {"paths": paths}}]})

CronJob("report", metadata={"labels": labels}, spec=CronJobSpecArgs(schedule="@daily", job_template={}))
