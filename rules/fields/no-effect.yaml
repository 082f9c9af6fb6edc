format: 1
project: fields
rules:
  - id: no-effect
    summary: The target accepts these settings, and does nothing with them.
    kinds: [Pod, PodTemplate, Deployment, StatefulSet, DaemonSet, ReplicaSet, ReplicationController, Job, CronJob,
      DeploymentConfig, PersistentVolume, Service]
    steps:
      - each: [spec.template, spec.jobTemplate.spec.template, template]
        steps: &pod
          - each: metadata.annotations."*.alpha.kubernetes.io/*"
            steps:
              - if: {$key: {matches: '^(container\.)?seccomp\.security\.'}, $target: {at-least: "1.27"}}
                note:
                  say: Seccomp annotations have no effect from Kubernetes 1.27.
                  next: Set securityContext.seccompProfile, or pass --select default,seccomp-fields.
              - if: {$key: scheduler.alpha.kubernetes.io/critical-pod, $target: {at-least: "1.16"}}
                note:
                  say: "{key} has no effect from Kubernetes 1.16."
                  next: Set a priorityClassName if the pod may push others out.
              - if: {$key: {matches: '^security\..*sysctls$'}, $target: {at-least: "1.11"}}
                note:
                  say: "{key} has no effect from Kubernetes 1.11."
                  next: Set securityContext.sysctls if the pod still needs them.
          - each: spec.volumes[].*
            steps: &volumes
              - if: {$key: [photonPersistentDisk, scaleIO, flocker, quobyte, storageos, glusterfs, rbd, cephfs, gitRepo]}
                steps:
                  - if:
                      - {$key: photonPersistentDisk, $target: {at-least: "1.16"}}
                      - {$key: scaleIO, $target: {at-least: "1.22"}}
                      - {$key: [flocker, quobyte, storageos], $target: {at-least: "1.25"}}
                      - {$key: glusterfs, $target: {at-least: "1.26"}}
                      - {$key: [rbd, cephfs], $target: {at-least: "1.31"}}
                    note: {say: "The target accepts {key} volumes, but cannot mount them.", next: Use the storage's CSI driver.}
                  - if: {$key: gitRepo, $target: {at-least: "1.33"}}
                    note: {say: gitRepo volumes are off by default from Kubernetes 1.33., next: Clone in an init container.}
      - if: {kind: Pod}
        steps: *pod
      - if: {kind: PersistentVolume}
        each: spec.*
        steps: *volumes
      - if: {spec.topologyKeys: {is: present}, $target: {at-least: "1.22"}}
        note:
          at: spec.topologyKeys
          say: topologyKeys is gone from Kubernetes 1.22, and strict validation refuses it.
          next: Remove it. trafficDistribution and internalTrafficPolicy come closest.
    example:
      before: |
        apiVersion: v1
        kind: Pod
        metadata:
          name: agent
          annotations:
            scheduler.alpha.kubernetes.io/critical-pod: ""
