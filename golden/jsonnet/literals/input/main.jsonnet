local name = 'shop';
local rbac = 'rbac.authorization.k8s.io/v1beta1';
local labels = { app: name }, port = 80;

{
  ingress: {
    local host = '%s.example.com' % name,
    apiVersion: 'extensions/v1beta1',
    kind: 'Ingress',
    metadata: { name: name },
    spec: {
      rules: [{
        host: host,
        http: {
          paths: [{
            path: '/',
            backend: {
              serviceName: $.deployment.metadata.name,  // the front end
              servicePort: port,
            },
          }],
        },
      }],
    },
  },
  deployment: {
    apiVersion: 'apps/v1beta1',
    kind: 'Deployment',
    metadata: { name: name },
    spec: {
      template: {
        metadata: { labels: labels },
        spec: { containers: [{ name: each, image: each } for each in ['web']] },
      },
    },
  },
  roles: [{ apiVersion: rbac, kind: 'Role', metadata: { name: each, labels: labels }, note:: 'hidden' } for each in ['a', 'b']],
  parsed: std.parseYaml(|||
    apiVersion: rbac.authorization.k8s.io/v1beta1
    kind: Role
    metadata: {name: parsed}
  |||),
  config: {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: name },
    data: {
      'role.yaml': std.manifestYamlDoc({ apiVersion: 'rbac.authorization.k8s.io/v1beta1', kind: 'Role', metadata: {} }),
    },
  },
}
