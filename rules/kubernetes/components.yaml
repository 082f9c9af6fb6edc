# Files that a component reads, as opposed to objects that a cluster stores.
format: 1
project: kubernetes
rules:
  - id: audit-v1
    summary: The audit policy moved to audit.k8s.io/v1 unchanged.
    kinds: Policy
    from: [audit.k8s.io/v1alpha1, audit.k8s.io/v1beta1]
    to: audit.k8s.io/v1
    example:
      before: |
        apiVersion: audit.k8s.io/v1beta1
        kind: Policy
        rules:
          - level: Metadata
      after: |
        apiVersion: audit.k8s.io/v1
        kind: Policy
        rules:
          - level: Metadata

  - id: audit-event
    summary: Audit logs are written as audit.k8s.io/v1.
    kinds: Event
    from: [audit.k8s.io/v1alpha1, audit.k8s.io/v1beta1]
    advice: This is a log record. If it is test data, record it again from a current server.
    example:
      before: |
        apiVersion: audit.k8s.io/v1beta1
        kind: Event
        level: Metadata

  - id: webhook-admission-config-v1
    summary: The webhook admission plugin's configuration has a new version and kind.
    kinds: WebhookAdmission
    from: apiserver.config.k8s.io/v1alpha1
    to: apiserver.config.k8s.io/v1
    to-kind: WebhookAdmissionConfiguration
    example:
      before: |
        apiVersion: apiserver.config.k8s.io/v1alpha1
        kind: WebhookAdmission
        kubeConfigFile: /etc/kubernetes/webhooks.conf
      after: |
        apiVersion: apiserver.config.k8s.io/v1
        kind: WebhookAdmissionConfiguration
        kubeConfigFile: /etc/kubernetes/webhooks.conf

  - id: encryption-config-v1
    summary: The configuration for encryption at rest has a new version and kind.
    kinds: EncryptionConfig
    from: v1
    to: apiserver.config.k8s.io/v1
    to-kind: EncryptionConfiguration
    example:
      before: |
        apiVersion: v1
        kind: EncryptionConfig
        resources:
          - resources: [secrets]
            providers:
              - identity: {}
      after: |
        apiVersion: apiserver.config.k8s.io/v1
        kind: EncryptionConfiguration
        resources:
          - resources: [secrets]
            providers:
              - identity: {}

  - id: kubeconfig-exec
    summary: A kubeconfig asks its credential plugin for a version that clients no longer speak.
    kinds: Config
    steps:
      - if: {apiVersion: v1, $target: {at-least: "1.24"}}
        each: users[].user.exec.apiVersion
        steps:
          - if: {.: client.authentication.k8s.io/v1alpha1}
            manual:
              say: v1alpha1 was removed in 1.24, and the plugin must answer in the version that is asked for.
              next: Upgrade the plugin, and let it write its kubeconfig entry again.
    example:
      before: |
        apiVersion: v1
        kind: Config
        users:
          - name: admin
            user:
              exec:
                apiVersion: client.authentication.k8s.io/v1alpha1
                command: get-token

  - id: exec-credential
    summary: Credential plugins must answer in client.authentication.k8s.io/v1 or v1beta1.
    kinds: ExecCredential
    from: client.authentication.k8s.io/v1alpha1
    advice: Upgrade the plugin, and let it write its kubeconfig entry again. v1 also needs `interactiveMode` there.
    example:
      before: |
        apiVersion: client.authentication.k8s.io/v1alpha1
        kind: ExecCredential

  - id: kubeadm-config
    summary: kubeadm reads only its recent configuration versions.
    kinds: [ClusterConfiguration, InitConfiguration, JoinConfiguration, MasterConfiguration, NodeConfiguration]
    from:
      - kubeadm.k8s.io/v1alpha1
      - kubeadm.k8s.io/v1alpha2
      - kubeadm.k8s.io/v1alpha3
      - kubeadm.k8s.io/v1beta1
      - kubeadm.k8s.io/v1beta2
      - kubeadm.k8s.io/v1beta3
    advice: Run `kubeadm config migrate` with a kubeadm that still reads this version.
    example:
      before: |
        apiVersion: kubeadm.k8s.io/v1beta2
        kind: ClusterConfiguration
        clusterName: shop

  - id: scheduler-config
    summary: The scheduler's default plugins and weights differ between the versions of its configuration.
    kinds: [KubeSchedulerConfiguration, Policy]
    from:
      - kubescheduler.config.k8s.io/v1alpha1
      - kubescheduler.config.k8s.io/v1alpha2
      - kubescheduler.config.k8s.io/v1beta1
      - kubescheduler.config.k8s.io/v1beta2
      - kubescheduler.config.k8s.io/v1beta3
      - kubescheduler.config.k8s.io/v1
    advice: >-
      Write a kubescheduler.config.k8s.io/v1 KubeSchedulerConfiguration, without healthzBindAddress and
      metricsBindAddress, and compare what `kube-scheduler --write-config-to` gives for the old and the new file.
    example:
      before: |
        apiVersion: kubescheduler.config.k8s.io/v1beta2
        kind: KubeSchedulerConfiguration
