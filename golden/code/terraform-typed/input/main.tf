resource "kubernetes_ingress" "web" {
  metadata {
    name      = "web"
    namespace = "shop"
  }
}

output "host" {
  value = kubernetes_ingress.web.status[0].load_balancer[0].ingress[0].hostname
}

resource "kubernetes_pod_security_policy" "restricted" {
  metadata {
    name = "restricted"
  }
}

resource "kubernetes_horizontal_pod_autoscaler" "by_cpu" {
  spec {
    max_replicas = 3
  }
}

resource "kubernetes_horizontal_pod_autoscaler" "by_metric" {
  spec {
    metric {
      type = "External"
    }
  }
}

# kubefix: target=1.20
resource "kubernetes_cron_job" "legacy" {
}

resource "kubernetes_manifest" "report" {
  manifest = {
    apiVersion = "batch/v1beta1"
    kind       = "CronJob"
    metadata   = { name = "report", namespace = "shop" }
    spec       = { schedule = "@daily" }
  }
}
