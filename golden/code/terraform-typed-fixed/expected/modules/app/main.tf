variable "name" {
  type = string
}

variable "port" {
  type    = number
  default = 80
}

resource "kubernetes_ingress_v1" "this" {
  metadata {
    name = var.name
  }
  spec {
    dynamic "default_backend" {
      iterator = backend
      for_each = [var.name]
      content {
        service {
          name = backend.value
          port {
            number = var.port
          }
        }
      }
    }
  }
}

removed {
  from = kubernetes_ingress.this

  lifecycle {
    destroy = false
  }
}
