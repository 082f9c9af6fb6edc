import { Construct } from "constructs";
import { Manifest } from "@cdktf/provider-kubernetes/lib/manifest";

export class AppSecrets extends Construct {
  constructor(scope: Construct, id: string, app: string, namespace: string) {
    super(scope, id);

    new Manifest(this, `${app}-secret`, {
      manifest: {
        apiVersion: "secrets.com/v1alpha1",
        kind: "DopplerSecret",
        metadata: { name: `${app}-doppler`, namespace },
        spec: {
          tokenSecret: { name: `${app}-token` }, // made by hand
          managedSecret: { name: app, namespace },
        },
      },
    });
  }
}
