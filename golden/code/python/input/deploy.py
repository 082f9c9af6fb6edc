"""Deploys the shop.

apiVersion: extensions/v1beta1
kind: Ingress
"""

RBAC = 'rbac.authorization.k8s.io/v1beta1'


def role(name):
    return dict(apiVersion=RBAC, kind='Role', metadata=dict(name=name), rules=[])


def ingress(name):
    return {
        'apiVersion': 'extensions/v1beta1',
        'kind': 'Ingress',
        'metadata': {'name': name},
        'spec': {
            'backend': {
                'serviceName': f'{name}-web',  # the front end
                'servicePort': 80
            }
        }
    }


def deployment(chart, labels):
    return ApiObject(
        chart,
        'web',
        api_version='apps/v1beta2',
        kind='Deployment',
        spec=dict(
            template=dict(metadata=dict(labels=dict(app='web', tier=TIER)), spec=dict(containers=[dict(image='web')])),
        ),
    )


def as_text(name):
    return f"""\
apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata: {{name: {name}}}
spec:
  backend:
    serviceName: {name!s}
    servicePort: 80
"""


def patched(name):
    body = {
        'apiVersion': 'extensions/v1beta1',
        'kind': 'Ingress',
        'metadata': {'name': name},
        'spec': {'backend': {'serviceName': 'web', 'servicePort': 80}},
    }
    body['spec']['backend']['serviceName'] = name
    return body


FORMATTED = """
apiVersion: batch/v1beta1
kind: CronJob
metadata:
  name: {name}-report
spec:
  schedule: "{minute} * * * *"
"""
