locals {
  cron_api = "batch/v1"
  budget = {
    apiVersion = "policy/v1beta1"
    kind       = "PodDisruptionBudget"
    metadata   = { name = "web", namespace = "shop" }
    spec       = { minAvailable = 1, selector = { matchLabels = local.labels } }
  }
}

resource "kubernetes_manifest" "ingress" {
  manifest = {
    apiVersion = "networking.k8s.io/v1" # since 2019
    kind       = "Ingress"              # public
    metadata = {
      name      = "web"
      namespace = var.namespace
    }
    spec = {
      rules = [{
        host = "shop.${var.domain}"
        http = {
          paths = [{
            path     = "/"
            pathType = "ImplementationSpecific"
            backend = {
              service = {
                name = var.service // the front end
                port = {
                  number = 80
                }
              }
            }
          }]
        }
      }]
    }
  }
}

resource "kubernetes_manifest" "report_v1" {
  manifest = {
    "apiVersion" = local.cron_api
    "kind"       = "CronJob"
    "metadata"   = { "name" = "report" }
    "spec"       = { "schedule" = var.schedule }
  }
}

removed {
  from = kubernetes_manifest.report

  lifecycle {
    destroy = false
  }
}

import {
  to = kubernetes_manifest.report_v1
  id = "apiVersion=batch/v1,kind=CronJob,name=report"
}

resource "kubectl_manifest" "budget" {
  yaml_body = yamlencode(local.budget)
}

resource "kubectl_manifest" "routes" {
  yaml_body = <<-YAML
    apiVersion: networking.k8s.io/v1
    kind: Ingress
    metadata:
      name: ${var.name}
      annotations:
        literal: "$${kept}"
        ${indent(4, yamlencode(var.annotations))}
    spec:
      rules:
      %{~for host in var.hosts~}
        - host: ${host}
          http:
            paths:
              - path: /
                pathType: ImplementationSpecific
                backend:
                  service:
                    name: ${var.name}-web # the front end
                    port:
                      name: http
      %{~endfor~}
  YAML
}

resource "kubernetes_manifest" "unknown_port" {
  manifest = {
    apiVersion = "extensions/v1beta1"
    kind       = "Ingress"
    metadata   = { name = "api" }
    spec       = { backend = { serviceName = "api", servicePort = var.port } }
  }
}

resource "kubernetes_manifest" "typo" {
  manifest = {
    apiVersion = "apps/v1"
    kind       = "Deployment"
    metadata   = { name = "web" }
    spec       = var.spec
  }
}
