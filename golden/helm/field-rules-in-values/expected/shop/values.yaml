image:
  registry: registry.k8s.io  # frozen
  repository: pause
  tag: "3.6"
nodeSelector:
  kubernetes.io/os: linux
tolerations:
  - key: node-role.kubernetes.io/master
    effect: NoSchedule
  - key: node-role.kubernetes.io/control-plane
    effect: NoSchedule
proxy:
  registry: k8s.gcr.io
allowed: [k8s.gcr.io/pause]
