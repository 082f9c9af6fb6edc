local ingress(name) = { apiVersion: 'networking.k8s.io/v1', kind: 'Ingress', metadata: { name: name }, spec: { rules: [] } };
{
  bare: ingress('bare') + { spec+: { tls: [] } },
  front: {
    apiVersion: 'extensions/v1beta1',
    kind: 'Ingress',
    metadata: { name: 'front' },
    spec: { backend: { serviceName: 'web', servicePort: 80 } },
  },
  budget: {
    apiVersion: 'policy/v1',
    kind: 'PodDisruptionBudget',
    metadata: { name: 'web' },
    spec: { minAvailable: 1, selector: { matchLabels: { app: 'web' } } },
  },
  own: {
    apiVersion: 'extensions/v1beta1',
    kind: 'Ingress',
    metadata: { name: 'own' },
    spec: { backend: { serviceName: if 'tier' in self then 'tier' else 'web', servicePort: 80 } },
  },
}
