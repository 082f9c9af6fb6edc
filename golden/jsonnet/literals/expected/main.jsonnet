local name = 'shop';
local rbac = 'rbac.authorization.k8s.io/v1';
local labels = { app: name }, port = 80;

{
  ingress: {
    local host = '%s.example.com' % name,
    apiVersion: 'networking.k8s.io/v1',
    kind: 'Ingress',
    metadata: { name: name },
    spec: {
      rules: [{
        host: host,
        http: {
          paths: [{
            path: '/',
            pathType: 'ImplementationSpecific',
            backend: {
              service: {
                name: $.deployment.metadata.name,  // the front end
                port: {
                  number: port,
                },
              },
            },
          }],
        },
      }],
    },
  },
  deployment: {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name: name },
    spec: {
      selector: {
        matchLabels: labels,
      },
      template: {
        metadata: { labels: labels },
        spec: { containers: [{ name: each, image: each } for each in ['web']] },
      },
    },
  },
  roles: [{ apiVersion: rbac, kind: 'Role', metadata: { name: each, labels: labels }, note:: 'hidden' } for each in ['a', 'b']],
  parsed: std.parseYaml(|||
    apiVersion: rbac.authorization.k8s.io/v1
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
