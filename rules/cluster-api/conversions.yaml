format: 1
project: cluster-api
rules:
  - id: cluster-api-v1beta1
    summary: Cluster API's own kinds moved from v1alpha4 to v1beta1 unchanged.
    kinds: [Cluster, ClusterClass, Machine, MachineSet, MachineDeployment, MachineHealthCheck, MachinePool, KubeadmConfig,
      KubeadmConfigTemplate, KubeadmControlPlane, KubeadmControlPlaneTemplate, ClusterResourceSet]
    from: [cluster.x-k8s.io/v1alpha4, bootstrap.cluster.x-k8s.io/v1alpha4, controlplane.cluster.x-k8s.io/v1alpha4,
      addons.cluster.x-k8s.io/v1alpha4]
    to: [cluster.x-k8s.io/v1beta1, bootstrap.cluster.x-k8s.io/v1beta1, controlplane.cluster.x-k8s.io/v1beta1,
      addons.cluster.x-k8s.io/v1beta1]
    steps:
      - if: {kind: KubeadmControlPlaneTemplate}
        each: [spec.template.spec.replicas, spec.template.spec.version, spec.template.spec.machineTemplate.infrastructureRef,
          spec.template.spec.machineTemplate.metadata]
        steps:
          - manual: {say: "In v1beta1 the Cluster or its class gives {key}.", next: Move it there.}
      - each: [spec.controlPlaneRef, spec.bootstrap.configRef, spec.template.spec.bootstrap.configRef]
        steps:
          - replace: {path: apiVersion, pattern: '^(\w+\.cluster\.x-k8s\.io)/v1alpha4$', with: '\1/v1beta1'}
            if: {kind: [KubeadmConfig, KubeadmConfigTemplate, KubeadmControlPlane]}
    example:
      options: [--target=cluster-api=1.6]
      before: |
        apiVersion: cluster.x-k8s.io/v1alpha4
        kind: Cluster
        metadata:
          name: edge
        spec:
          controlPlaneRef: {apiVersion: controlplane.cluster.x-k8s.io/v1alpha4, kind: KubeadmControlPlane, name: edge}
      after: |
        apiVersion: cluster.x-k8s.io/v1beta1
        kind: Cluster
        metadata:
          name: edge
        spec:
          controlPlaneRef: {apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: KubeadmControlPlane, name: edge}

  - id: cluster-api-v1beta2
    summary: In v1beta2 a reference names a group and no version, a timeout is in seconds, and fields are grouped by purpose.
    kinds: [Cluster, Machine, MachineSet, MachineDeployment, MachinePool, MachineHealthCheck, ClusterResourceSet]
    from: [cluster.x-k8s.io/v1beta1, addons.cluster.x-k8s.io/v1beta1]
    to: [cluster.x-k8s.io/v1beta2, addons.cluster.x-k8s.io/v1beta2]
    steps:
      - if: {status: {is: set}}
        manual: {at: status, say: The status has another shape in v1beta2., next: "Remove it, since the cluster writes it."}
      # An empty value meant none, and v1beta2 refuses it.
      - each: ["spec.topology.workers.*[]", spec.topology.controlPlane, spec.template.spec]
        steps:
          - {if: {metadata: {is: empty}}, drop: metadata}
          - {if: {readinessGates: {is: empty}}, drop: readinessGates}
      - each: spec
        steps:
          - {if: {controlPlaneEndpoint.port: 0}, drop: controlPlaneEndpoint.port}
          - {if: {controlPlaneEndpoint.host: {is: empty}}, drop: controlPlaneEndpoint.host}
          - {if: {controlPlaneEndpoint: {is: empty}}, drop: controlPlaneEndpoint}
          - {if: {clusterNetwork.pods.cidrBlocks: {is: empty}}, drop: clusterNetwork.pods.cidrBlocks}
          - {if: {clusterNetwork.services.cidrBlocks: {is: empty}}, drop: clusterNetwork.services.cidrBlocks}
          - {if: {clusterNetwork.serviceDomain: {is: empty}}, drop: clusterNetwork.serviceDomain}
          - {if: {clusterNetwork: {is: empty}}, drop: clusterNetwork}
          - {if: {availabilityGates: {is: empty}}, drop: availabilityGates}
          - {if: {readinessGates: {is: empty}}, drop: readinessGates}
          - {if: {topology.controlPlane: {is: empty}}, drop: topology.controlPlane}
          - {if: {topology.workers.machineDeployments: {is: empty}}, drop: topology.workers.machineDeployments}
          - {if: {topology.workers.machinePools: {is: empty}}, drop: topology.workers.machinePools}
          - {if: {topology.workers: {is: empty}}, drop: topology.workers}
          - {if: {topology.variables: {is: empty}}, drop: topology.variables}
          - {if: {strategy.rollingUpdate: {is: empty}}, drop: strategy.rollingUpdate}
          - {if: {strategy.remediation: {is: empty}}, drop: strategy.remediation}
          - {if: {strategy: {is: empty}}, drop: strategy}
          - {if: {machineNamingStrategy: {is: empty}}, drop: machineNamingStrategy}
          - {if: {unhealthyConditions: {is: empty}}, drop: unhealthyConditions}
      - each: [spec.controlPlaneRef, spec.infrastructureRef, spec.bootstrap.configRef, spec.template.spec.infrastructureRef,
          spec.template.spec.bootstrap.configRef]
        steps:
          - replace: {path: apiVersion, pattern: "/.*", with: ""}
          - rename: {apiVersion: apiGroup}
          # The webhook always held a reference to its object's namespace.
          - drop: [namespace, uid, resourceVersion, fieldPath]
      - each: [spec, spec.template.spec]
        steps:
          - each: [nodeDrainTimeout, nodeVolumeDetachTimeout, nodeDeletionTimeout, nodeStartupTimeout,
              "unhealthyConditions[].timeout"]
            steps:
              - call: {name: duration-seconds}
          - move: {from: nodeDrainTimeout, to: deletion.nodeDrainTimeoutSeconds}
          - move: {from: nodeVolumeDetachTimeout, to: deletion.nodeVolumeDetachTimeoutSeconds}
          - move: {from: nodeDeletionTimeout, to: deletion.nodeDeletionTimeoutSeconds}
          - each: [failureDomain, version, providerID]
            steps:
              - if: {.: ""}
                manual: {say: "{key} may not be empty in v1beta2.", next: Remove it.}
      - each: spec
        steps:
          - if: {$.kind: Cluster}
            each: topology
            steps:
              - each: [rolloutAfter, controlPlane.*, "workers.*[].*", "variables[].*"]
                steps:
                  - unless: {$key: [class, name, value, replicas, metadata, failureDomain, failureDomains, minReadySeconds]}
                    manual:
                      say: kubefix does not convert {key} in a topology.
                      next: Let the cluster convert it, with `kubectl get clusters.v1beta2.cluster.x-k8s.io NAME -o yaml`.
              - move: {from: class, to: classRef.name}
              - move: {from: classNamespace, to: classRef.namespace}
          - if: {$.kind: [MachineSet, MachineDeployment, MachinePool]}
            steps:
              - if: {template.metadata: {is: present, not: {mentions: '\w'}}}
                drop: template.metadata
              - move: {from: minReadySeconds, to: template.spec.minReadySeconds}
              - move: {from: deletePolicy, to: deletion.order}
              - move: {from: strategy.rollingUpdate.deletePolicy, to: deletion.order}
              - move: {from: strategy.remediation, to: remediation}
              - move: {from: strategy, to: rollout.strategy}
              - if: {rollout.strategy: {is: present}}
                pin: {path: rollout.strategy.type, value: RollingUpdate, why: required}
              - move: {from: rolloutAfter, to: rollout.after}
              - rename: {machineNamingStrategy: machineNaming}
              - drop: progressDeadlineSeconds # which nothing read
              - drop: revisionHistoryLimit
                then:
                  - note: {say: Cluster API no longer keeps old MachineSets., next: Roll back from your files.}
          - if: {$.kind: MachineHealthCheck}
            steps:
              - each: unhealthyConditions[]
                steps:
                  - rename: {timeout: timeoutSeconds}
              - move: {from: unhealthyConditions, to: checks.unhealthyNodeConditions}
              - move: {from: nodeStartupTimeout, to: checks.nodeStartupTimeoutSeconds}
              - move: {from: maxUnhealthy, to: remediation.triggerIf.unhealthyLessThanOrEqualTo}
              - move: {from: unhealthyRange, to: remediation.triggerIf.unhealthyInRange}
              - drop: [remediationTemplate.namespace, remediationTemplate.uid, remediationTemplate.resourceVersion,
                  remediationTemplate.fieldPath]
              - move: {from: remediationTemplate, to: remediation.templateRef}
    example:
      before: |
        apiVersion: cluster.x-k8s.io/v1beta1
        kind: MachineDeployment
        metadata:
          name: workers
        spec:
          clusterName: edge
          selector:
            matchLabels: {pool: workers}
          template:
            spec:
              clusterName: edge
              nodeDrainTimeout: 5m
              infrastructureRef:
                apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
                kind: AWSMachineTemplate
                name: workers
      after: |
        apiVersion: cluster.x-k8s.io/v1beta2
        kind: MachineDeployment
        metadata:
          name: workers
        spec:
          clusterName: edge
          selector:
            matchLabels: {pool: workers}
          template:
            spec:
              clusterName: edge
              deletion:
                nodeDrainTimeoutSeconds: 300
              infrastructureRef:
                apiGroup: infrastructure.cluster.x-k8s.io
                kind: AWSMachineTemplate
                name: workers

  - id: cluster-api-templates
    summary: Cluster classes and kubeadm's settings have another shape in v1beta2, and so have the patches that aim at them.
    kinds: [ClusterClass, KubeadmConfig, KubeadmConfigTemplate, KubeadmControlPlane, KubeadmControlPlaneTemplate]
    from: [cluster.x-k8s.io/v1beta1, bootstrap.cluster.x-k8s.io/v1beta1, controlplane.cluster.x-k8s.io/v1beta1]
    advice: &by-the-cluster >-
      Let a management cluster that serves both versions convert it, with `kubectl get KIND.VERSION.GROUP NAME -o yaml`,
      and copy the spec. A change to a machine's settings replaces the machine.
    example:
      before: |
        apiVersion: controlplane.cluster.x-k8s.io/v1beta1
        kind: KubeadmControlPlane
        metadata:
          name: edge

  - id: cluster-api-alpha
    summary: Cluster API's early versions lost and moved fields on the way to v1beta1.
    kinds: [Cluster, Machine, MachineSet, MachineDeployment, MachineHealthCheck, MachinePool, KubeadmConfig,
      KubeadmConfigTemplate, KubeadmControlPlane, ClusterResourceSet]
    from: [cluster.x-k8s.io/v1alpha2, cluster.x-k8s.io/v1alpha3, exp.cluster.x-k8s.io/v1alpha3,
      bootstrap.cluster.x-k8s.io/v1alpha2, bootstrap.cluster.x-k8s.io/v1alpha3, controlplane.cluster.x-k8s.io/v1alpha3,
      addons.cluster.x-k8s.io/v1alpha3]
    advice: *by-the-cluster
    example:
      before: |
        apiVersion: cluster.x-k8s.io/v1alpha3
        kind: Cluster
        metadata:
          name: edge
