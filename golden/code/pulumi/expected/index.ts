import * as pulumi from "@pulumi/pulumi";
import * as k8s from "@pulumi/kubernetes";

const labels = { app: "shop" };
const httpPort = 8080;

export const shop = new k8s.apps.v1.Deployment("shop", {
  spec: {
    replicas: 2,
    selector: {
      matchLabels: labels,
    },
    strategy: {
      rollingUpdate: {
        maxSurge: 1,
        maxUnavailable: 1,
      },
    },
    template: {
      metadata: { labels },
      spec: { containers: [{ name: "shop", image: "shop:1" }] },
    },
  },
});

const service = new k8s.core.v1.Service("shop", { spec: { selector: labels, ports: [{ port: httpPort }] } });

export function expose(hosts: string[], port: number): k8s.networking.v1.Ingress {
  const serviceName = service.metadata.name;
  const paths = [{ path: "/", pathType: "ImplementationSpecific", backend: { service: { name: serviceName, port: { number: port } } } }];
  paths.push({ path: "/api", pathType: "ImplementationSpecific", backend: { service: { name: serviceName, port: { number: httpPort } } } });
  return new k8s.networking.v1.Ingress(
    "shop",
    {
      apiVersion: "networking.k8s.io/v1",
      kind: "Ingress",
      spec: {
        rules: hosts.map((host) => ({ host, http: { paths } })),
      },
    },
    { dependsOn: [service] },
  );
}

export function fallback(admin: { port: number | string }) {
  new k8s.networking.v1.Ingress("fallback", {
    spec: {
      // Whatever no rule takes.
      defaultBackend: { service: { name: "shop", port: { number: service.spec.ports[0].port } } },
      rules: [{ http: { paths: [{ path: "/admin", pathType: "ImplementationSpecific", backend: { service: { name: "admin", port: pulumi.output(admin.port).apply((port) => (typeof port === "string" ? { name: port } : { number: port })) } } }] } }],
    },
  });
}

expose(["shop.example.com"], 80);
fallback({ port: "admin" });

new k8s.autoscaling.v2.HorizontalPodAutoscaler("shop", {
  spec: {
    scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: shop.metadata.name },
    maxReplicas: 4,
    metrics: [{ type: "Resource", resource: { name: "cpu", target: { type: "Utilization", averageUtilization: 60 } } }],
  },
});

const pod = { restartPolicy: "Never", containers: [{ name: "report", image: "report:1" }] };
new k8s.batch.v1.CronJob("report", {
  spec: { schedule: "@daily", jobTemplate: { spec: { template: { spec: pod } } } },
});

new k8s.policy.v1.PodDisruptionBudget("shop", { spec: { minAvailable: 1, selector: { matchLabels: labels } } });

new k8s.apiextensions.v1.CustomResourceDefinition("orders", {
  metadata: { name: "orders.shop.example.com" },
  spec: {
    group: "shop.example.com",
    versions: [
      {
        name: "v1",
        served: true,
        storage: true,
        schema: {
          openAPIV3Schema: {
            type: "object",
            x_kubernetes_preserve_unknown_fields: true,
          },
        },
      },
    ],
    scope: "Namespaced",
    preserveUnknownFields: false,
    names: { kind: "Order", plural: "orders" },
  },
});
