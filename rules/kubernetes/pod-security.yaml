format: 1
project: kubernetes
rules:
  - id: psp-policy-group
    summary: PodSecurityPolicy moved to policy/v1beta1 unchanged, where it lasted until 1.24.
    kinds: PodSecurityPolicy
    from: extensions/v1beta1
    to: policy/v1beta1
    example:
      options: [--target=1.20]
      before: |
        apiVersion: extensions/v1beta1
        kind: PodSecurityPolicy
        metadata:
          name: non-root
        spec:
          runAsUser: {rule: MustRunAsNonRoot}
          seLinux: {rule: RunAsAny}
          supplementalGroups: {rule: RunAsAny}
          fsGroup: {rule: RunAsAny}
      after: |
        apiVersion: policy/v1beta1
        kind: PodSecurityPolicy
        metadata:
          name: non-root
        spec:
          runAsUser: {rule: MustRunAsNonRoot}
          seLinux: {rule: RunAsAny}
          supplementalGroups: {rule: RunAsAny}
          fsGroup: {rule: RunAsAny}

  - id: psp-split
    summary: PodSecurityPolicy has no successor, so each policy moves to a file of its own for clusters up to 1.24.
    kinds: PodSecurityPolicy
    from: [extensions/v1beta1, policy/v1beta1]
    set-aside-for: "1.24"
    advice: >-
      Keep applying the policy for as long as PodSecurityPolicy admission is on, or pods are refused.
      The target no longer enforces it. A Helm release that still holds it then needs `kubefix cluster rewrite`.
    steps:
      - call:
          name: grade
          levels:
            - name: restricted
              say: The nearest Pod Security level is restricted.
              next: >-
                Try `kubectl label --dry-run=server` on the namespaces that use this policy, then label them with
                pod-security.kubernetes.io/enforce=restricted, and pin pod-security.kubernetes.io/enforce-version.
            - name: baseline
              say: "The nearest Pod Security level is baseline, forced by: {rows}."
              next: >-
                Try `kubectl label --dry-run=server` on the namespaces that use this policy, then label them with
                pod-security.kubernetes.io/enforce=baseline, and pin pod-security.kubernetes.io/enforce-version.
            - name: privileged
              say: "The nearest Pod Security level is privileged, forced by: {rows}. That level enforces nothing."
              next: >-
                Label only the namespaces whose pods use {rows} with pod-security.kubernetes.io/enforce=privileged, and
                limit those with an admission policy. Give the others baseline or restricted.
          doubt: "Expressions decide these, which may need a looser level: {rows}."
          rows:
            - {name: privileged, if: {spec.privileged: true}}
            - {name: hostNetwork, if: {spec.hostNetwork: true}}
            - {name: hostPID, if: {spec.hostPID: true}}
            - {name: hostIPC, if: {spec.hostIPC: true}}
            - {name: hostPorts, if: {"spec.hostPorts[].max": {at-least: 1}}}
            - name: allowedUnsafeSysctls
              if:
                spec.allowedUnsafeSysctls:
                  contains:
                    not: [kernel.shm_rmid_forced, net.ipv4.ip_local_port_range, net.ipv4.ip_unprivileged_port_start,
                      net.ipv4.ping_group_range, net.ipv4.tcp_syncookies]
            - {name: allowedProcMountTypes, if: {spec.allowedProcMountTypes: {contains: {not: Default}}}}
            - name: allowedCapabilities
              if:
                spec.allowedCapabilities: &beyond-baseline
                  contains:
                    not: [AUDIT_WRITE, CHOWN, DAC_OVERRIDE, FOWNER, FSETID, KILL, MKNOD, NET_BIND_SERVICE, SETFCAP,
                      SETGID, SETPCAP, SETUID, SYS_CHROOT]
            - {name: defaultAddCapabilities, if: {spec.defaultAddCapabilities: *beyond-baseline}}
            - {name: volumes, if: {spec.volumes: {contains: [hostPath, "*"]}}}
            - name: allowedCapabilities
              level: baseline
              if: {spec.allowedCapabilities: {contains: {not: NET_BIND_SERVICE}}}
            - name: defaultAddCapabilities
              level: baseline
              if: {spec.defaultAddCapabilities: {contains: {not: NET_BIND_SERVICE}}}
            - {name: requiredDropCapabilities, level: baseline, if: {spec.requiredDropCapabilities: {not: {contains: [ALL, all]}}}}
            - name: volumes
              level: baseline
              if:
                spec.volumes:
                  contains:
                    not: [configMap, csi, downwardAPI, emptyDir, ephemeral, image, none, persistentVolumeClaim, projected, secret]
            - name: runAsUser
              level: baseline
              if:
                - spec.runAsUser.rule: {not: [MustRunAsNonRoot, MustRunAs]}
                - {spec.runAsUser.rule: MustRunAs, "spec.runAsUser.ranges[].min": {not: {at-least: 1}}}
            - {name: allowPrivilegeEscalation, level: baseline, if: {spec.allowPrivilegeEscalation: {not: false}}}
          # Most policies leave SELinux and the profiles open without needing to, so those force no level.
          lists:
            - say: "Unlike the policy, it {rows}."
              rows:
                - name: limits SELinux options to the container types with no user or role
                  at: &enforcing [restricted, baseline]
                  if:
                    - spec.seLinux.rule: {not: MustRunAs}
                    - spec.seLinux.seLinuxOptions.user: {not: {is: empty}}
                    - spec.seLinux.seLinuxOptions.role: {not: {is: empty}}
                    - spec.seLinux.seLinuxOptions.type: {not: [null, "", container_t, container_init_t, container_kvm_t]}
                - name: forbids unconfined seccomp
                  at: *enforcing
                  if:
                    metadata.annotations."seccomp.security.alpha.kubernetes.io/allowedProfileNames": &unconfined
                      matches: '(^|,)\s*(\*|unconfined)\s*(,|$)'
                - name: forbids unconfined AppArmor
                  at: *enforcing
                  if:
                    - metadata.annotations."apparmor.security.beta.kubernetes.io/allowedProfileNames": *unconfined
                    - metadata.annotations."apparmor.security.beta.kubernetes.io/allowedProfileNames": {is: absent}
                - {name: needs a seccompProfile in each pod, at: [restricted]}
                - {name: "needs runAsNonRoot: true", at: [restricted], if: {spec.runAsUser.rule: MustRunAs}}
            - say: "It lacks the policy's limits on: {rows}."
              rows:
                - {name: running as root, at: &loose [baseline, privileged], if: {spec.runAsUser.rule: MustRunAsNonRoot}}
                - {name: privilege escalation, at: *loose, if: {spec.allowPrivilegeEscalation: false}}
                - {name: capabilities, at: *loose, if: {spec.requiredDropCapabilities: {not: {is: empty}}}}
                - {name: volume types, at: *loose, if: {spec.volumes: {not: {contains: "*"}}}}
                - {name: privileged containers, at: [privileged], if: {spec.privileged: {not: true}}}
                - name: host namespaces
                  at: [privileged]
                  if: [{spec.hostNetwork: {not: true}}, {spec.hostPID: {not: true}}, {spec.hostIPC: {not: true}}]
                - {name: host paths, at: [privileged], if: {spec.allowedHostPaths: {not: {is: empty}}}}
                - name: user and group IDs
                  if:
                    - spec.runAsUser.rule: &ranged [MustRunAs, MayRunAs]
                    - spec.runAsGroup.rule: *ranged
                    - spec.fsGroup.rule: *ranged
                    - spec.supplementalGroups.rule: *ranged
                - {name: the SELinux context, if: {spec.seLinux.rule: MustRunAs}}
                - {name: a writable root filesystem, if: {spec.readOnlyRootFilesystem: true}}
                - {name: sysctls, if: {spec.forbiddenSysctls: {not: {is: empty}}}}
                - name: volume drivers
                  if: [{spec.allowedCSIDrivers: {not: {is: empty}}}, {spec.allowedFlexVolumes: {not: {is: empty}}}]
                - {name: runtime classes, if: {spec.runtimeClass.allowedRuntimeClassNames: {is: present, not: {contains: "*"}}}}
      - call:
          name: grade
          levels: [{name: any, next: Set them in the pods themselves.}]
          rows: []
          lists:
            - say: "The policy filled in pod settings, which Pod Security admission never does: {rows}."
              rows:
                - {name: added capabilities, if: {spec.defaultAddCapabilities: {not: {is: empty}}}}
                - {name: dropped capabilities, if: {spec.requiredDropCapabilities: {not: {is: empty}}}}
                - {name: runAsUser, if: {spec.runAsUser.rule: MustRunAs}}
                - {name: runAsNonRoot, if: {spec.runAsUser.rule: MustRunAsNonRoot}}
                - {name: runAsGroup, if: {spec.runAsGroup.rule: MustRunAs}}
                - {name: fsGroup, if: {spec.fsGroup.rule: MustRunAs}}
                - {name: supplementalGroups, if: {spec.supplementalGroups.rule: MustRunAs}}
                - {name: seLinuxOptions, if: {spec.seLinux.rule: MustRunAs}}
                - {name: readOnlyRootFilesystem, if: {spec.readOnlyRootFilesystem: true}}
                - name: allowPrivilegeEscalation
                  if: [{spec.allowPrivilegeEscalation: false}, {spec.defaultAllowPrivilegeEscalation: {is: present}}]
                - name: seccompProfile
                  if: {'metadata.annotations."seccomp.security.alpha.kubernetes.io/defaultProfileName"': {is: present}}
                - name: appArmorProfile
                  if: {'metadata.annotations."apparmor.security.beta.kubernetes.io/defaultProfileName"': {is: present}}
                - {name: runtimeClassName, if: {spec.runtimeClass.defaultRuntimeClassName: {is: present}}}
    example:
      before: |
        apiVersion: policy/v1beta1
        kind: PodSecurityPolicy
        metadata:
          name: non-root
        spec:
          runAsUser: {rule: MustRunAsNonRoot}
          seLinux: {rule: RunAsAny}
          supplementalGroups: {rule: RunAsAny}
          fsGroup: {rule: RunAsAny}

  - id: psp-grant
    summary: A role grants the use of PodSecurityPolicies, which the target no longer has.
    kinds: [Role, ClusterRole]
    groups: rbac.authorization.k8s.io
    steps:
      - if: {$target: {at-least: "1.25"}}
        each: rules[]
        steps:
          - if: {resources: {contains: podsecuritypolicies}, verbs: {contains: use}}
            note:
              say: This rule grants the use of a PodSecurityPolicy, and does nothing on the target.
              next: Remove it once no cluster enforces the policy.
    example:
      before: |
        apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata:
          name: non-root
        rules:
          - apiGroups: [policy]
            resources: [podsecuritypolicies]
            verbs: [use]
