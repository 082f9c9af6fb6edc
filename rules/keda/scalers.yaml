format: 1
project: keda
rules:
  - id: keda-scalers
    summary: Later releases of KEDA 2 refuse some settings of a trigger, and stop scaling on it.
    kinds: [ScaledObject, ScaledJob]
    groups: keda.sh
    breaks: true
    steps:
      - each: spec.triggers[]
        steps:
          - if: {type: prometheus, metadata.cortexOrgID: {is: present}}
            since: "2.12"
            strict: true
            steps:
              - if: [{metadata.customHeaders: {is: present}}, {metadata.cortexOrgID: {not: {matches: '^[\w.|-]+$'}}}]
                manual: {at: metadata.cortexOrgID, say: cortexOrgID is gone., next: Put it into customHeaders as X-Scope-OrgID.}
              - replace: {path: metadata.cortexOrgID, pattern: ^, with: X-Scope-OrgID=}
              - move: {from: metadata.cortexOrgID, to: metadata.customHeaders}
          - if: {type: azure-data-explorer, metadata.clientSecret: {is: present}}
            since: "2.13"
            manual: {say: A trigger may no longer hold clientSecret., next: Use clientSecretFromEnv or a TriggerAuthentication.}
          - if: {type: [external, external-push], metadata.tlsCertFile: {is: present}}
            since: "2.17"
            manual: {at: metadata.tlsCertFile, say: tlsCertFile is gone., next: Give the caCert in a TriggerAuthentication.}
          - if: {type: [cpu, memory], metadata.type: {is: present}}
            since: "2.18"
            strict: true
            move: {from: metadata.type, to: metricType, after: type}
          - if: {type: ibmmq, metadata.tls: {is: present}}
            since: "2.18"
            strict: true
            move: {from: metadata.tls, to: metadata.unsafeSsl} # which is what it meant
          - if: {type: stan}
            since: "2.19"
            manual: {say: The scaler for NATS Streaming is gone., next: "Move to JetStream, and its scaler nats-jetstream."}
          - if: {type: gcp-pubsub, metadata.subscriptionSize: {is: present}}
            since: "2.20"
            strict: true
            steps:
              - if: [{metadata.mode: {is: present}}, {metadata.topicName: {is: present}}]
                manual: {at: metadata.subscriptionSize, say: subscriptionSize is gone., next: Keep only `mode` and `value`.}
              - set: {path: metadata.mode, value: SubscriptionSize, before: subscriptionSize}
              - move: {from: metadata.subscriptionSize, to: metadata.value}
          - if: {type: huawei-cloudeye, metadata.minMetricValue: {is: present}}
            since: "2.20"
            manual: {at: metadata.minMetricValue, say: minMetricValue is gone., next: Use activationTargetMetricValue.}
          - if: {type: influxdb, metadata.authToken: {is: present}}
            since: "2.20"
            manual: {say: A trigger may no longer hold authToken., next: Use authTokenFromEnv or a TriggerAuthentication.}
    example:
      before: |
        apiVersion: keda.sh/v1alpha1
        kind: ScaledObject
        metadata:
          name: web
        spec:
          scaleTargetRef:
            name: web
          triggers:
            - type: cpu
              metadata:
                type: Utilization
                value: "60"
      after: |
        apiVersion: keda.sh/v1alpha1
        kind: ScaledObject
        metadata:
          name: web
        spec:
          scaleTargetRef:
            name: web
          triggers:
            - type: cpu
              metricType: Utilization
              metadata:
                value: "60"

  - id: keda-pod-identity
    summary: KEDA 2.15 dropped Azure AD Pod Identity and KIAM.
    kinds: [TriggerAuthentication, ClusterTriggerAuthentication]
    groups: keda.sh
    breaks: true
    steps:
      - each: [spec.podIdentity, spec.azureKeyVault.podIdentity]
        steps:
          - if: {provider: [azure, aws-kiam]}
            since: "2.15"
            manual:
              at: provider
              say: The provider {value} is gone.
              next: Set up workload identity in the cloud, and name the provider azure-workload or aws.
    example:
      before: |
        apiVersion: keda.sh/v1alpha1
        kind: TriggerAuthentication
        metadata:
          name: queue
        spec:
          podIdentity:
            provider: azure
