format: 1
project: keda
rules:
  - id: keda-scaledobject
    summary: ScaledObject moved to keda.sh, where a trigger key that names an environment variable ends in FromEnv.
    kinds: ScaledObject
    from: keda.k8s.io/v1alpha1
    to: keda.sh/v1alpha1
    old-body: [{spec.scaleTargetRef.deploymentName: {is: present}}, {spec.scaleType: {is: present}}]
    steps:
      - each: spec.scaleTargetRef
        steps:
          - rename: {deploymentName: name, containerName: envSourceContainerName}
      - drop: spec.scaleType
      # In keda.sh some of the old keys hold literal values, so only the old group tells what they mean.
      - from: keda.k8s.io/v1alpha1
        each: spec.triggers[]
        whole: true
        steps:
          - if: {type: external}
            manual: {say: External scalers speak another protocol in KEDA 2., next: Update the scaler and write its trigger again.}
          - if: {type: kafka, metadata.authMode: {is: present}}
            manual: {at: metadata.authMode, say: authMode is gone., next: Set sasl and tls in a TriggerAuthentication.}
          - if: [{type: rabbitmq, metadata.apiHost: {is: present}}, {type: rabbitmq, metadata.includeUnacked: {is: present}}]
            manual: {say: apiHost and includeUnacked are gone., next: "Put the API's address in hostFromEnv, and set `protocol: http`."}
          - if: {type: [redis, redis-streams], metadata.port: {is: present}}
            manual:
              at: metadata.port
              say: port may name a variable or hold a number here, and KEDA 2 has a key for each.
              next: Use an address with the port in it, and run kubefix again.
          - if: {type: [azure-blob, azure-queue, azure-servicebus, azure-eventhub, postgresql]}
            move: {from: metadata.connection, to: metadata.connectionFromEnv}
          - if: {type: azure-servicebus}
            move: {from: metadata.queueLength, to: metadata.messageCount}
          - if: {type: azure-eventhub}
            move: {from: metadata.storageConnection, to: metadata.storageConnectionFromEnv}
          - if: {type: azure-monitor}
            steps:
              - move: {from: metadata.activeDirectoryClientId, to: metadata.activeDirectoryClientIdFromEnv}
              - move: {from: metadata.activeDirectoryClientPassword, to: metadata.activeDirectoryClientPasswordFromEnv}
          - if: {type: &aws [aws-cloudwatch, aws-kinesis-stream, aws-sqs-queue]}
            steps:
              - move: {from: metadata.awsAccessKeyID, to: metadata.awsAccessKeyIDFromEnv}
              - move: {from: metadata.awsSecretAccessKey, to: metadata.awsSecretAccessKeyFromEnv}
          - if: {type: gcp-pubsub}
            move: {from: metadata.credentials, to: metadata.credentialsFromEnv}
          - if: {type: mysql}
            move: {from: metadata.connectionString, to: metadata.connectionStringFromEnv}
          - if: {type: [postgresql, mysql, redis, redis-streams]}
            move: {from: metadata.password, to: metadata.passwordFromEnv}
          - if: {type: [rabbitmq, redis, redis-streams]}
            move: {from: metadata.host, to: metadata.hostFromEnv}
          - if: {type: [redis, redis-streams]}
            move: {from: metadata.address, to: metadata.addressFromEnv}
          # KEDA 2 has no default variables.
          - if: {authenticationRef: {is: absent}}
            steps:
              - if: {type: [azure-blob, azure-queue]}
                pin: {path: metadata.connectionFromEnv, value: AzureWebJobsStorage, why: required}
              - if: {type: azure-eventhub}
                steps:
                  - pin: {path: metadata.connectionFromEnv, value: EventHub, why: required}
                  - pin: {path: metadata.storageConnectionFromEnv, value: AzureWebJobsStorage, why: required}
              - if: {type: *aws, metadata.identityOwner: {not: operator}}
                steps:
                  - pin: {path: metadata.awsAccessKeyIDFromEnv, value: AWS_ACCESS_KEY_ID, why: required}
                  - pin: {path: metadata.awsSecretAccessKeyFromEnv, value: AWS_SECRET_ACCESS_KEY, why: required}
    example:
      before: |
        apiVersion: keda.k8s.io/v1alpha1
        kind: ScaledObject
        metadata:
          name: worker
        spec:
          scaleTargetRef:
            deploymentName: worker
          triggers:
            - type: rabbitmq
              metadata:
                host: RABBIT_URL
                queueName: jobs
      after: |
        apiVersion: keda.sh/v1alpha1
        kind: ScaledObject
        metadata:
          name: worker
        spec:
          scaleTargetRef:
            name: worker
          triggers:
            - type: rabbitmq
              metadata:
                hostFromEnv: RABBIT_URL
                queueName: jobs

  - id: keda-authentication
    summary: TriggerAuthentication moved to keda.sh unchanged.
    kinds: TriggerAuthentication
    from: keda.k8s.io/v1alpha1
    to: keda.sh/v1alpha1
    example:
      before: |
        apiVersion: keda.k8s.io/v1alpha1
        kind: TriggerAuthentication
        metadata:
          name: queue
        spec:
          secretTargetRef:
            - parameter: host
              name: queue
              key: url
      after: |
        apiVersion: keda.sh/v1alpha1
        kind: TriggerAuthentication
        metadata:
          name: queue
        spec:
          secretTargetRef:
            - parameter: host
              name: queue
              key: url
