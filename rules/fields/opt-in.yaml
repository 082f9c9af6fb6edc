format: 1
project: fields
rules:
  - id: node-platform-labels
    summary: The node labels for operating system and architecture are no longer beta.
    kinds: &workloads [Pod, PodTemplate, Deployment, StatefulSet, DaemonSet, ReplicaSet, ReplicationController, Job, CronJob,
      DeploymentConfig]
    opt-in: true
    steps:
      - each: &pod-specs [spec, spec.template.spec, spec.jobTemplate.spec.template.spec, template.spec]
        since: "1.14"
        steps:
          - each: nodeSelector
            steps:
              - rename: &platform {beta.kubernetes.io/os: kubernetes.io/os, beta.kubernetes.io/arch: kubernetes.io/arch}
          - each: &terms ["affinity.nodeAffinity.*.nodeSelectorTerms[]", "affinity.nodeAffinity.*[].preference"]
            steps:
              - map: {path: "matchExpressions[].key", values: *platform}
    example:
      before: |
        apiVersion: v1
        kind: Pod
        metadata:
          name: web
        spec:
          nodeSelector:
            beta.kubernetes.io/os: linux
      after: |
        apiVersion: v1
        kind: Pod
        metadata:
          name: web
        spec:
          nodeSelector:
            kubernetes.io/os: linux

  - id: node-topology-labels
    summary: The node labels for zone, region and instance type are no longer beta.
    kinds: [Pod, PodTemplate, Deployment, StatefulSet, DaemonSet, ReplicaSet, ReplicationController, Job, CronJob,
      DeploymentConfig, StorageClass, PersistentVolume]
    opt-in: true
    steps:
      - since: "1.17"
        steps:
          - each: *pod-specs
            steps:
              - each: nodeSelector
                steps:
                  - rename: &topology
                      failure-domain.beta.kubernetes.io/zone: topology.kubernetes.io/zone
                      failure-domain.beta.kubernetes.io/region: topology.kubernetes.io/region
                      beta.kubernetes.io/instance-type: node.kubernetes.io/instance-type
              - each: *terms
                steps:
                  - &keys {map: {path: "matchExpressions[].key", values: *topology}}
              - each: ["topologySpreadConstraints[]", "affinity.pod*.*[]", "affinity.pod*.*[].podAffinityTerm"]
                steps:
                  - map: {path: topologyKey, values: *topology}
          - map: {path: "allowedTopologies[].matchLabelExpressions[].key", values: *topology}
          - each: spec.nodeAffinity.required.nodeSelectorTerms[]
            steps: [*keys]
        then:
          - unsafe:
              say: The nodes have the new labels only if their cloud provider or their owner sets them.
              next: Check with `kubectl get nodes --show-labels`.
    example:
      before: |
        apiVersion: v1
        kind: Pod
        metadata:
          name: web
        spec:
          nodeSelector:
            failure-domain.beta.kubernetes.io/zone: eu-west-1a
      after: |
        apiVersion: v1
        kind: Pod
        metadata:
          name: web
        spec:
          nodeSelector:
            topology.kubernetes.io/zone: eu-west-1a

  - id: control-plane-toleration
    summary: Control plane nodes have the taint control-plane, where they had master.
    kinds: *workloads
    opt-in: true
    steps:
      - each: *pod-specs
        steps:
          - unless: {"tolerations[].key": node-role.kubernetes.io/control-plane}
            clone: tolerations
            steps:
              - map: {path: key, values: {node-role.kubernetes.io/master: node-role.kubernetes.io/control-plane}}
          - each: [nodeSelector, affinity.nodeAffinity]
            steps:
              - if: {.: {mentions: node-role\.kubernetes\.io/master, not: {mentions: node-role\.kubernetes\.io/control-plane}}}
                note:
                  say: kubeadm no longer sets the label node-role.kubernetes.io/master, and distributions differ on its successor's value.
                  next: Select on node-role.kubernetes.io/control-plane as your nodes have it.
    example:
      before: |
        apiVersion: v1
        kind: Pod
        metadata:
          name: agent
        spec:
          tolerations:
            - key: node-role.kubernetes.io/master
              effect: NoSchedule
      after: |
        apiVersion: v1
        kind: Pod
        metadata:
          name: agent
        spec:
          tolerations:
            - key: node-role.kubernetes.io/master
              effect: NoSchedule
            - key: node-role.kubernetes.io/control-plane
              effect: NoSchedule

  - id: seccomp-fields
    summary: Seccomp profiles are fields of the security context, and no longer annotations.
    kinds: *workloads
    opt-in: true
    steps:
      - each: &pods [., spec.template, spec.jobTemplate.spec.template, template]
        since: "1.19"
        steps:
          - if:
              - {$key: template, 'metadata.annotations."*seccomp.security.alpha.kubernetes.io/*"': {is: present}}
              - {kind: Pod, 'metadata.annotations."*seccomp.security.alpha.kubernetes.io/*"': {is: present}}
            strict: true
            steps:
              - each:
                  - metadata.annotations."seccomp.security.alpha.kubernetes.io/pod"
                  - metadata.annotations."container.seccomp.security.alpha.kubernetes.io/*"
                steps: &profile
                  - unless: {.: {matches: "^(runtime/default|docker/default|unconfined|localhost/.+)$"}}
                    manual: {say: "{key} names no known kind of profile.", next: Write the field by hand.}
                  - move: {from: ., to: type}
                  - if: {type: {matches: ^localhost/}}
                    steps:
                      - set: {path: localhostProfile, copy: type}
                      - replace: {path: localhostProfile, pattern: ^localhost/, with: ""}
                      - set: {path: type, value: Localhost}
                  - map: {path: type, values: {runtime/default: RuntimeDefault, docker/default: RuntimeDefault, unconfined: Unconfined}}
              - move: {from: 'metadata.annotations."seccomp.security.alpha.kubernetes.io/pod"', to: spec.securityContext.seccompProfile}
              - distribute:
                  from: metadata.annotations
                  prefix: container.seccomp.security.alpha.kubernetes.io/
                  among: &containers [spec.containers, spec.initContainers]
                  to: securityContext.seccompProfile
        then:
          - if: {$current: {at-least: "1.27"}}
            unsafe:
              say: Clusters ignore the annotations from 1.27, so the fields turn confinement on again.
              next: Check that the pods run under their profiles, or pass --current if the cluster is older.
    example:
      before: |
        apiVersion: v1
        kind: Pod
        metadata:
          name: web
          annotations:
            seccomp.security.alpha.kubernetes.io/pod: runtime/default
        spec:
          containers:
            - name: web
              image: nginx
      after: |
        apiVersion: v1
        kind: Pod
        metadata:
          name: web
        spec:
          containers:
            - name: web
              image: nginx
          securityContext:
            seccompProfile:
              type: RuntimeDefault

  - id: apparmor-fields
    summary: AppArmor profiles are fields of the security context, and no longer annotations.
    kinds: *workloads
    opt-in: true
    steps:
      - each: *pods
        since: "1.30"
        steps:
          - if:
              - {$key: template, 'metadata.annotations."container.apparmor.security.beta.kubernetes.io/*"': {is: present}}
              - {kind: Pod, 'metadata.annotations."container.apparmor.security.beta.kubernetes.io/*"': {is: present}}
            strict: true
            steps:
              - each: metadata.annotations."container.apparmor.security.beta.kubernetes.io/*"
                steps: *profile
              - distribute:
                  from: metadata.annotations
                  prefix: container.apparmor.security.beta.kubernetes.io/
                  among: *containers
                  to: securityContext.appArmorProfile
    example:
      before: |
        apiVersion: v1
        kind: Pod
        metadata:
          name: web
          annotations:
            container.apparmor.security.beta.kubernetes.io/web: localhost/nginx
        spec:
          containers:
            - name: web
              image: nginx
      after: |
        apiVersion: v1
        kind: Pod
        metadata:
          name: web
        spec:
          containers:
            - name: web
              image: nginx
              securityContext:
                appArmorProfile:
                  type: Localhost
                  localhostProfile: nginx

  - id: image-registry
    summary: k8s.gcr.io and gcr.io/google_containers are frozen, and registry.k8s.io has the same images.
    kinds: *workloads
    opt-in: true
    steps:
      - each: *pod-specs
        steps:
          - replace:
              path: "*containers[].image"
              pattern: '^(k8s\.gcr\.io|((us|eu|asia)\.)?gcr\.io/google[_-]containers)/'
              with: registry.k8s.io/
        then:
          - note:
              say: Mirrors, lists of allowed registries and Kustomize's `images` match on the registry's name.
              next: Update those that name the old one.
      - each: *pod-specs
        steps:
          - each: "*containers[].image"
            steps:
              - if: {.: {mentions: '^\W*(k8s\.gcr\.io|(\w+\.)?gcr\.io/google[_-]containers)/', not: {is: literal}}}
                note: {say: This image on a frozen registry is partly an expression., next: Write registry.k8s.io by hand.}
    example:
      before: |
        apiVersion: v1
        kind: Pod
        metadata:
          name: pause
        spec:
          containers:
            - name: pause
              image: k8s.gcr.io/pause:3.6
      after: |
        apiVersion: v1
        kind: Pod
        metadata:
          name: pause
        spec:
          containers:
            - name: pause
              image: registry.k8s.io/pause:3.6

  - id: service-account-field
    summary: A pod's serviceAccount is a deprecated alias of serviceAccountName.
    kinds: *workloads
    opt-in: true
    steps:
      - each: *pod-specs
        steps:
          - if: {serviceAccountName: {is: literal, not: ""}}
            drop: serviceAccount
          - move: {from: serviceAccount, to: serviceAccountName}
    example:
      before: |
        apiVersion: v1
        kind: Pod
        metadata:
          name: web
        spec:
          serviceAccount: web
      after: |
        apiVersion: v1
        kind: Pod
        metadata:
          name: web
        spec:
          serviceAccountName: web

  - id: critical-pod-annotation
    summary: The critical-pod annotation has had no effect since priority classes replaced it.
    kinds: *workloads
    opt-in: true
    steps:
      - each: *pods
        since: "1.16"
        steps:
          - drop: metadata.annotations."scheduler.alpha.kubernetes.io/critical-pod"
            then:
              - if: {spec.priorityClassName: {is: absent}}
                note: {say: The pod is not treated as critical., next: Set a priorityClassName if it may push others out.}
    example:
      before: |
        apiVersion: v1
        kind: Pod
        metadata:
          name: agent
          annotations:
            scheduler.alpha.kubernetes.io/critical-pod: ""
        spec:
          priorityClassName: system-node-critical
      after: |
        apiVersion: v1
        kind: Pod
        metadata:
          name: agent
        spec:
          priorityClassName: system-node-critical

  - id: ingress-class-field
    summary: An Ingress names its class in spec.ingressClassName, and no longer in an annotation.
    kinds: Ingress
    groups: networking.k8s.io
    opt-in: true
    steps:
      - if: {'metadata.annotations."kubernetes.io/ingress.class"': {is: present}}
        since: "1.18"
        steps:
          - if: &gke {'metadata.annotations."kubernetes.io/ingress.class"': {mentions: ^gce}}
            note: {say: "GKE reads the class only from the annotation, so it stays."}
          - unless: *gke
            move: {from: 'metadata.annotations."kubernetes.io/ingress.class"', to: spec.ingressClassName, before: [defaultBackend, tls, rules]}
            then:
              - unsafe:
                  say: The field names an IngressClass object, which the annotation did not need.
                  next: Check with `kubectl get ingressclass` that it exists, and belongs to the same controller.
    example:
      before: |
        apiVersion: networking.k8s.io/v1
        kind: Ingress
        metadata:
          name: web
          annotations:
            kubernetes.io/ingress.class: nginx
        spec:
          rules:
            - host: example.com
      after: |
        apiVersion: networking.k8s.io/v1
        kind: Ingress
        metadata:
          name: web
        spec:
          ingressClassName: nginx
          rules:
            - host: example.com

  - id: storage-class-field
    summary: A claim or a volume names its class in spec.storageClassName, and no longer in an annotation.
    kinds: [PersistentVolumeClaim, PersistentVolume, StatefulSet]
    opt-in: true
    steps:
      - if: {kind: {not: StatefulSet}, 'metadata.annotations."volume.beta.kubernetes.io/storage-class"': {is: present}}
        strict: true
        steps:
          # The annotation wins over the field.
          - drop: spec.storageClassName
            then:
              - if: {kind: PersistentVolumeClaim}
                unsafe:
                  say: The claim has the field too, so a server refuses this change where the claim exists.
                  next: Make it when you next replace the claim.
          - move: {from: 'metadata.annotations."volume.beta.kubernetes.io/storage-class"', to: spec.storageClassName}
      - each: spec.volumeClaimTemplates[].metadata.annotations."volume.beta.kubernetes.io/storage-class"
        steps:
          - note:
              say: A StatefulSet's claim templates cannot change, so the deprecated annotation stays.
              next: Write storageClassName when you next create the StatefulSet.
    example:
      before: |
        apiVersion: v1
        kind: PersistentVolumeClaim
        metadata:
          name: data
          annotations:
            volume.beta.kubernetes.io/storage-class: fast
        spec:
          accessModes:
            - ReadWriteOnce
      after: |
        apiVersion: v1
        kind: PersistentVolumeClaim
        metadata:
          name: data
        spec:
          accessModes:
            - ReadWriteOnce
          storageClassName: fast

  - id: topology-mode-annotation
    summary: The annotation topology-aware-hints is now called topology-mode.
    kinds: Service
    groups: ""
    opt-in: true
    steps:
      - each: metadata.annotations
        since: "1.27"
        steps:
          - rename: {service.kubernetes.io/topology-aware-hints: service.kubernetes.io/topology-mode}
    example:
      before: |
        apiVersion: v1
        kind: Service
        metadata:
          name: web
          annotations:
            service.kubernetes.io/topology-aware-hints: auto
      after: |
        apiVersion: v1
        kind: Service
        metadata:
          name: web
          annotations:
            service.kubernetes.io/topology-mode: auto

  - id: volume-plugins
    summary: Kubernetes no longer has most of its own volume plugins.
    kinds: [Pod, PodTemplate, Deployment, StatefulSet, DaemonSet, ReplicaSet, ReplicationController, Job, CronJob,
      DeploymentConfig, PersistentVolume, StorageClass]
    opt-in: true
    breaks: true
    steps:
      - each: *pod-specs
        steps:
          - each: volumes[].*
            steps: &plugins
              - if:
                  - {$key: photonPersistentDisk, $target: {at-least: "1.16"}}
                  - {$key: scaleIO, $target: {at-least: "1.22"}}
                  - {$key: [flocker, quobyte, storageos], $target: {at-least: "1.25"}}
                  - {$key: glusterfs, $target: {at-least: "1.26"}}
                  - {$key: [rbd, cephfs], $target: {at-least: "1.31"}}
                manual:
                  say: "Nothing on the target mounts {key} volumes."
                  next: Install the storage's CSI driver, and reach the data through a PersistentVolume with `csi`.
              - if:
                  - {$key: cinder, $target: {at-least: "1.26"}}
                  - {$key: [awsElasticBlockStore, azureDisk], $target: {at-least: "1.27"}}
                  - {$key: gcePersistentDisk, $target: {at-least: "1.28"}}
                  - {$key: [azureFile, vsphereVolume], $target: {at-least: "1.30"}}
                  - {$key: portworxVolume, $target: {at-least: "1.33"}}
                note:
                  say: "The target hands {key} volumes to the storage's CSI driver."
                  next: &driver Check with `kubectl get csidrivers` that it is installed.
      - if: {kind: PersistentVolume}
        each: spec.*
        steps: *plugins
      - if:
          - {provisioner: kubernetes.io/photon-pd, $target: {at-least: "1.16"}}
          - {provisioner: kubernetes.io/scaleio, $target: {at-least: "1.22"}}
          - {provisioner: [kubernetes.io/flocker, kubernetes.io/quobyte, kubernetes.io/storageos], $target: {at-least: "1.25"}}
          - {provisioner: kubernetes.io/glusterfs, $target: {at-least: "1.26"}}
          - {provisioner: kubernetes.io/rbd, $target: {at-least: "1.31"}}
        manual:
          at: provisioner
          say: Nothing on the target provisions for {value}.
          next: Create a class for the storage's CSI driver. A class's provisioner cannot change.
      - if:
          - {provisioner: kubernetes.io/cinder, $target: {at-least: "1.26"}}
          - {provisioner: [kubernetes.io/aws-ebs, kubernetes.io/azure-disk], $target: {at-least: "1.27"}}
          - {provisioner: kubernetes.io/gce-pd, $target: {at-least: "1.28"}}
          - {provisioner: [kubernetes.io/azure-file, kubernetes.io/vsphere-volume], $target: {at-least: "1.30"}}
          - {provisioner: kubernetes.io/portworx-volume, $target: {at-least: "1.33"}}
        note: {at: provisioner, say: "The target hands the claims for {value} to the storage's CSI driver.", next: *driver}
    example:
      before: |
        apiVersion: storage.k8s.io/v1
        kind: StorageClass
        metadata:
          name: shared
        provisioner: kubernetes.io/glusterfs
