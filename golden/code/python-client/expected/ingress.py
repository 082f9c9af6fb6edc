from kubernetes import client


def expose(name):
    api = client.NetworkingV1Api()
    body = client.V1Ingress(
        metadata=client.V1ObjectMeta(name=name),
        spec=client.V1IngressSpec(
            rules=[
                client.V1IngressRule(
                    http=client.V1HTTPIngressRuleValue(
                        paths=[
                            client.V1HTTPIngressPath(
                                path="/",
                                path_type="ImplementationSpecific",
                                backend=client.V1IngressBackend(service={"name": name, "port": {"number": 80}}),
                            )
                        ]
                    )
                )
            ]
        ),
    )
    return api.create_namespaced_ingress(namespace="default", body=body)
