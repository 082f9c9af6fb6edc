provider "kubernetes" {}

variable "port" {
  default = "http"
}

locals {
  name  = "web"
  paths = { "/a" = 8080, "/b" = "admin" }
}

resource "kubernetes_namespace" "shop" {
  metadata {
    name = "shop"
  }
}

resource "kubernetes_ingress" "web" {
  metadata {
    name      = "${local.name}-public"
    namespace = kubernetes_namespace.shop.metadata[0].name
  }
  spec {
    backend {
      # The catch-all.
      service_name = "fallback" # static pages
      service_port = "80"       # plain
    }
    rule {
      host = "shop.example.com"
      http {
        path {
          backend {
            service_port = var.port
            service_name = local.name
          }
        }
        dynamic "path" {
          for_each = local.paths
          content {
            path = path.key
            backend {
              service_name = "api"
              service_port = path.value
            }
          }
        }
      }
    }
  }
}

resource "kubernetes_cron_job" "report" {
  metadata {
    name      = "report"
    namespace = "shop"
  }
  spec {
    schedule = "@daily"
    job_template {
      metadata {}
      spec {
        template {
          metadata {}
          spec {
            container {
              name  = "report"
              image = "report"
              args  = [kubernetes_ingress.web.spec[0].backend[0].service_name]
            }
          }
        }
      }
    }
  }
}

resource "kubernetes_pod_disruption_budget" "web" {
  metadata {
    name = "web"
  }
  spec {
    max_unavailable = "20%"
    selector {
      match_labels = { app = local.name }
    }
  }
}

resource "kubernetes_horizontal_pod_autoscaler" "web" {
  metadata {
    name = "web"
  }
  spec {
    max_replicas = 3
    scale_target_ref {
      api_version = "apps/v1"
      kind        = "Deployment"
      name        = "web"
    }
    metric {
      type = "Resource"
      resource {
        name = "memory"
        target {
          type                = "Utilization"
          average_utilization = 70
        }
      }
    }
  }
}

resource "kubernetes_csi_driver" "disk" {
  metadata {
    name = "disk.example.com"
  }
  spec {
    attach_required        = true
    volume_lifecycle_modes = ["Persistent"]
  }
}

resource "kubernetes_manifest" "reader" {
  manifest = {
    apiVersion = "rbac.authorization.k8s.io/v1beta1"
    kind       = "Role"
    metadata   = { name = "reader", namespace = "default" }
    rules      = [{ apiGroups = [""], resources = ["pods"], verbs = ["get"] }]
  }
}

resource "kubernetes_manifest" "late" {
  manifest = yamldecode(<<-YAML
    apiVersion: networking.k8s.io/v1beta1
    kind: Ingress
    metadata:
      name: ${local.name}
      namespace: default
    spec:
      backend:
        serviceName: web
        servicePort: 80
  YAML
  )
}

module "app" {
  source = "./modules/app"
  name   = "admin"
}
