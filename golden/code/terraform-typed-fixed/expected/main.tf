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

resource "kubernetes_ingress_v1" "web" {
  metadata {
    name      = "${local.name}-public"
    namespace = kubernetes_namespace.shop.metadata[0].name
  }
  spec {
    default_backend {
      service {
        # The catch-all.
        name = "fallback" # static pages
        port {
          number = 80 # plain
        }
      }
    }
    rule {
      host = "shop.example.com"
      http {
        path {
          backend {
            service {
              port {
                number = try(tonumber(var.port), null)
                name   = can(tonumber(var.port)) ? null : var.port
              }
              name = local.name
            }
          }
        }
        dynamic "path" {
          for_each = local.paths
          content {
            path = path.key
            backend {
              service {
                name = "api"
                port {
                  number = try(tonumber(path.value), null)
                  name   = can(tonumber(path.value)) ? null : path.value
                }
              }
            }
          }
        }
      }
    }
  }
}

removed {
  from = kubernetes_ingress.web

  lifecycle {
    destroy = false
  }
}

import {
  to = kubernetes_ingress_v1.web
  id = "shop/web-public"
}

resource "kubernetes_cron_job_v1" "report" {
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
              args  = [kubernetes_ingress_v1.web.spec[0].default_backend[0].service[0].name]
            }
          }
        }
      }
    }
  }
}

removed {
  from = kubernetes_cron_job.report

  lifecycle {
    destroy = false
  }
}

import {
  to = kubernetes_cron_job_v1.report
  id = "shop/report"
}

resource "kubernetes_pod_disruption_budget_v1" "web" {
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

removed {
  from = kubernetes_pod_disruption_budget.web

  lifecycle {
    destroy = false
  }
}

import {
  to = kubernetes_pod_disruption_budget_v1.web
  id = "default/web"
}

resource "kubernetes_horizontal_pod_autoscaler_v2" "web" {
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

removed {
  from = kubernetes_horizontal_pod_autoscaler.web

  lifecycle {
    destroy = false
  }
}

import {
  to = kubernetes_horizontal_pod_autoscaler_v2.web
  id = "default/web"
}

resource "kubernetes_csi_driver_v1" "disk" {
  metadata {
    name = "disk.example.com"
  }
  spec {
    attach_required        = true
    volume_lifecycle_modes = ["Persistent"]
  }
}

removed {
  from = kubernetes_csi_driver.disk

  lifecycle {
    destroy = false
  }
}

import {
  to = kubernetes_csi_driver_v1.disk
  id = "disk.example.com"
}

resource "kubernetes_manifest" "reader_v1" {
  manifest = {
    apiVersion = "rbac.authorization.k8s.io/v1"
    kind       = "Role"
    metadata   = { name = "reader", namespace = "default" }
    rules      = [{ apiGroups = [""], resources = ["pods"], verbs = ["get"] }]
  }
}

removed {
  from = kubernetes_manifest.reader

  lifecycle {
    destroy = false
  }
}

import {
  to = kubernetes_manifest.reader_v1
  id = "apiVersion=rbac.authorization.k8s.io/v1,kind=Role,namespace=default,name=reader"
}

resource "kubernetes_manifest" "late_v1" {
  manifest = yamldecode(<<-YAML
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata:
      name: ${local.name}
      namespace: default
    spec:
      defaultBackend:
        service:
          name: web
          port:
            number: 80
  YAML
  )
}

removed {
  from = kubernetes_manifest.late

  lifecycle {
    destroy = false
  }
}

import {
  to = kubernetes_manifest.late_v1
  id = "apiVersion=networking.k8s.io/v1,kind=Ingress,namespace=default,name=web"
}

module "app" {
  source = "./modules/app"
  name   = "admin"
}

import {
  to = module.app.kubernetes_ingress_v1.this
  id = "default/admin"
}
