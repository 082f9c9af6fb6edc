resource "helm_release" "autoscaler" {
  chart = "cluster-autoscaler"
  values = [<<-EOT
    clusterName: ${var.name}
    nodeSelector:
      kubernetes.io/os: linux
  EOT
  ]
  set {
    name  = "image.repository"
    value = "registry.k8s.io/autoscaling/cluster-autoscaler"
  }
}
