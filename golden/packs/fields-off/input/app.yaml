apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent
spec:
  selector:
    matchLabels: {app: agent}
  template:
    metadata:
      labels: {app: agent}
      annotations:
        scheduler.alpha.kubernetes.io/critical-pod: ""
        seccomp.security.alpha.kubernetes.io/pod: docker/default
        # Audited in the spring.
        container.seccomp.security.alpha.kubernetes.io/setup: localhost/profiles/setup.json
        container.apparmor.security.beta.kubernetes.io/agent: runtime/default
    spec:
      serviceAccount: agent
      nodeSelector:
        beta.kubernetes.io/os: linux
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 1
              preference:
                matchExpressions:
                  - {key: beta.kubernetes.io/arch, operator: In, values: [arm64]}
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: failure-domain.beta.kubernetes.io/zone
      tolerations:
        - key: node-role.kubernetes.io/master # also on the control plane
          effect: NoSchedule
        - operator: Exists
          effect: NoExecute
      initContainers:
        - name: setup
          image: k8s.gcr.io/busybox:1.27
      containers:
        - name: agent
          image: example.com/agent
          securityContext:
            runAsNonRoot: true
      volumes:
        - name: shared
          glusterfs: {endpoints: gluster, path: shared}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: no-class
  annotations:
    volume.beta.kubernetes.io/storage-class: ""
spec:
  storageClassName: overruled
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 1Gi}
