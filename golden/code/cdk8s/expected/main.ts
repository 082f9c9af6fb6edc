import { App, Chart } from 'cdk8s';
import { KubeCronJob, KubeIngress } from './imports/k8s';

const chart = new Chart(new App(), 'shop');
const jobTemplate = { spec: { template: { spec: { restartPolicy: 'Never', containers: [{ name: 'a', image: 'a' }] } } } };

new KubeIngress(chart, 'web', {
  spec: {
    defaultBackend: { service: { name: 'web', port: { number: 80 } } },
    rules: [{ http: { paths: [{ backend: { service: { name: 'api', port: { name: 'http' } } }, pathType: 'ImplementationSpecific' }] } }],
  },
});

new KubeCronJob(chart, 'report', { spec: { schedule: '@daily', jobTemplate } });
new KubeCronJob(chart, 'sweep', { spec: { schedule: '@hourly', jobTemplate } });
