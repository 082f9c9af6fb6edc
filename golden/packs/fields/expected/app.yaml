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
    spec:
      serviceAccountName: agent
      nodeSelector:
        kubernetes.io/os: linux
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 1
              preference:
                matchExpressions:
                  - {key: kubernetes.io/arch, operator: In, values: [arm64]}
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: topology.kubernetes.io/zone
      tolerations:
        - key: node-role.kubernetes.io/master # also on the control plane
          effect: NoSchedule
        - key: node-role.kubernetes.io/control-plane
          effect: NoSchedule
        - operator: Exists
          effect: NoExecute
      initContainers:
        - name: setup
          image: registry.k8s.io/busybox:1.27
          securityContext:
            # Audited in the spring.
            seccompProfile:
              type: Localhost
              localhostProfile: profiles/setup.json
      containers:
        - name: agent
          image: example.com/agent
          securityContext:
            runAsNonRoot: true
            appArmorProfile:
              type: RuntimeDefault
      volumes:
        - name: shared
          glusterfs: {endpoints: gluster, path: shared}
      securityContext:
        seccompProfile:
          type: RuntimeDefault
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: no-class
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 1Gi}
  storageClassName: ""
