import { ApiObject } from 'cdk8s';
import * as k8s from '@pulumi/kubernetes';
import { KubeIngressV1Beta1 } from './imports/k8s';

const BATCH = 'batch/v1' as const;

export function chart(scope: Construct, serviceName: string, labels: Labels, extra: object) {
  new ApiObject(scope, 'web', {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'Ingress',
    metadata: { name: `${serviceName}-café`, labels },
    spec: {
      defaultBackend: {
        service: {
          // the front end
          name: serviceName,
          port: {
            number: 80, /* plain HTTP */
          },
        },
      },
      rules: [{ http: { paths: [{ path: '/', pathType: 'ImplementationSpecific', backend: { service: { name: serviceName, port: { name: 'http' } } } }] } }],
    } as IngressSpec,
  });

  cluster.addManifest('report', { apiVersion: BATCH, kind: 'CronJob', metadata: { name: 'report' }, spec: { schedule } });

  cluster.addManifest('hidden', {
    apiVersion: 'extensions/v1beta1',
    kind: 'Ingress',
    metadata: { name: 'hidden' },
    spec: { ...extra },
  });

  // kubefix: ignore
  cluster.addManifest('legacy', { apiVersion: 'policy/v1beta1', kind: 'PodDisruptionBudget', metadata: {} });

  new k8s.networking.v1.Ingress('typed', { apiVersion: 'networking.k8s.io/v1', kind: 'Ingress', metadata: {} });
  new KubeIngressV1Beta1(scope, 'typed', {});

  return `
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: ${serviceName}
    spec:
      selector:
        matchLabels:
          app: ${serviceName}
      template:
        metadata:
          labels:
            app: ${serviceName}
        spec:
          containers:
            - name: web
              image: "shop/web:${tag({ short: true })}"
              args: ["\`date\`"]
    ---
    apiVersion: policy/v1beta1
    kind: PodSecurityPolicy
    metadata:
      name: open
  `;
}
