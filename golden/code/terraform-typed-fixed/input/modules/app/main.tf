variable "name" {
  type = string
}

variable "port" {
  type    = number
  default = 80
}

resource "kubernetes_ingress" "this" {
  metadata {
    name = var.name
  }
  spec {
    dynamic "backend" {
      for_each = [var.name]
      content {
        service_name = backend.value
        service_port = var.port
      }
    }
  }
}
