import { App, Chart } from 'cdk8s';
import { IntOrString, KubeCronJob, KubeCronJobV1Beta1, KubeIngressV1Beta1 } from './imports/k8s';

const chart = new Chart(new App(), 'shop');
const jobTemplate = { spec: { template: { spec: { restartPolicy: 'Never', containers: [{ name: 'a', image: 'a' }] } } } };

new KubeIngressV1Beta1(chart, 'web', {
  spec: {
    backend: { serviceName: 'web', servicePort: IntOrString.fromNumber(80) },
    rules: [{ http: { paths: [{ backend: { serviceName: 'api', servicePort: IntOrString.fromString('http') } }] } }],
  },
});

new KubeCronJobV1Beta1(chart, 'report', { spec: { schedule: '@daily', jobTemplate } });
new KubeCronJob(chart, 'sweep', { spec: { schedule: '@hourly', jobTemplate } });
