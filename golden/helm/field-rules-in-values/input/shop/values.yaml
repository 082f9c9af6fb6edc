image:
  registry: k8s.gcr.io  # frozen
  repository: pause
  tag: "3.6"
nodeSelector:
  beta.kubernetes.io/os: linux
tolerations:
  - key: node-role.kubernetes.io/master
    effect: NoSchedule
proxy:
  registry: k8s.gcr.io
allowed: [k8s.gcr.io/pause]
