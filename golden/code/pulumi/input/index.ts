import * as k8s from "@pulumi/kubernetes";

const labels = { app: "shop" };
const httpPort = 8080;

export const shop = new k8s.extensions.v1beta1.Deployment("shop", {
  spec: {
    replicas: 2,
    template: {
      metadata: { labels },
      spec: { containers: [{ name: "shop", image: "shop:1" }] },
    },
  },
});

const service = new k8s.core.v1.Service("shop", { spec: { selector: labels, ports: [{ port: httpPort }] } });

export function expose(hosts: string[], port: number): k8s.networking.v1beta1.Ingress {
  const serviceName = service.metadata.name;
  const paths = [{ path: "/", backend: { serviceName, servicePort: port } }];
  paths.push({ path: "/api", backend: { serviceName, servicePort: httpPort } });
  return new k8s.networking.v1beta1.Ingress(
    "shop",
    {
      apiVersion: "networking.k8s.io/v1beta1",
      kind: "Ingress",
      spec: {
        rules: hosts.map((host) => ({ host, http: { paths } })),
      },
    },
    { dependsOn: [service] },
  );
}

export function fallback(admin: { port: number | string }) {
  new k8s.extensions.v1beta1.Ingress("fallback", {
    spec: {
      // Whatever no rule takes.
      backend: { serviceName: "shop", servicePort: service.spec.ports[0].port },
      rules: [{ http: { paths: [{ path: "/admin", backend: { serviceName: "admin", servicePort: admin.port } }] } }],
    },
  });
}

expose(["shop.example.com"], 80);
fallback({ port: "admin" });

new k8s.autoscaling.v2beta1.HorizontalPodAutoscaler("shop", {
  spec: {
    scaleTargetRef: { apiVersion: "extensions/v1beta1", kind: "Deployment", name: shop.metadata.name },
    maxReplicas: 4,
    metrics: [{ type: "Resource", resource: { name: "cpu", targetAverageUtilization: 60 } }],
  },
});

const pod = { restartPolicy: "Never", containers: [{ name: "report", image: "report:1" }] };
new k8s.batch.v1beta1.CronJob("report", {
  spec: { schedule: "@daily", jobTemplate: { spec: { template: { spec: pod } } } },
});

new k8s.policy.v1beta1.PodDisruptionBudget("shop", { spec: { minAvailable: 1, selector: { matchLabels: labels } } });

new k8s.apiextensions.v1beta1.CustomResourceDefinition("orders", {
  metadata: { name: "orders.shop.example.com" },
  spec: {
    group: "shop.example.com",
    version: "v1",
    scope: "Namespaced",
    names: { kind: "Order", plural: "orders" },
  },
});
