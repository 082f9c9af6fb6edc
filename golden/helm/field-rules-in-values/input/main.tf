resource "helm_release" "autoscaler" {
  chart = "cluster-autoscaler"
  values = [<<-EOT
    clusterName: ${var.name}
    nodeSelector:
      beta.kubernetes.io/os: linux
  EOT
  ]
  set {
    name  = "image.repository"
    value = "k8s.gcr.io/autoscaling/cluster-autoscaler"
  }
}
