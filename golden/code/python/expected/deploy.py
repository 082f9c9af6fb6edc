"""Deploys the shop.

apiVersion: extensions/v1beta1
kind: Ingress
"""

RBAC = 'rbac.authorization.k8s.io/v1'


def role(name):
    return dict(apiVersion=RBAC, kind='Role', metadata=dict(name=name), rules=[])


def ingress(name):
    return {
        'apiVersion': 'networking.k8s.io/v1',
        'kind': 'Ingress',
        'metadata': {'name': name},
        'spec': {
            'defaultBackend': {
                'service': {
                    'name': f'{name}-web',  # the front end
                    'port': {
                        'number': 80
                    }
                }
            }
        }
    }


def deployment(chart, labels):
    return ApiObject(
        chart,
        'web',
        api_version='apps/v1',
        kind='Deployment',
        spec=dict(
            selector=dict(
                matchLabels=dict(app='web', tier=TIER),
            ),
            template=dict(metadata=dict(labels=dict(app='web', tier=TIER)), spec=dict(containers=[dict(image='web')])),
        ),
    )


def as_text(name):
    return f"""\
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {{name: {name}}}
spec:
  defaultBackend:
    service:
      name: {name!s}
      port:
        number: 80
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
apiVersion: batch/v1
kind: CronJob
metadata:
  name: {name}-report
spec:
  schedule: "{minute} * * * *"
"""
