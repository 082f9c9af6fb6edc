from kubernetes import client


def expose(name):
    api = client.NetworkingV1beta1Api()
    body = client.NetworkingV1beta1Ingress(
        metadata=client.V1ObjectMeta(name=name),
        spec=client.NetworkingV1beta1IngressSpec(
            rules=[
                client.NetworkingV1beta1IngressRule(
                    http=client.NetworkingV1beta1HTTPIngressRuleValue(
                        paths=[
                            client.NetworkingV1beta1HTTPIngressPath(
                                path="/",
                                backend=client.NetworkingV1beta1IngressBackend(service_name=name, service_port=80),
                            )
                        ]
                    )
                )
            ]
        ),
    )
    return api.create_namespaced_ingress(namespace="default", body=body)
