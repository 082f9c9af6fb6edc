terraform {
  required_providers {
    kubectl = {
      source = "gavinbunney/kubectl"
    }
  }
}

resource "kubectl_manifest" "widget" {
  for_each  = toset(["a", "b"])
  yaml_body = yamlencode({ apiVersion = "shop.example.com/v1", kind = "Widget", metadata = { name = each.key, namespace = "shop" } })
}

resource "kubernetes_manifest" "patient" {
  manifest = { apiVersion = "shop.example.com/v1", kind = "Widget", metadata = { name = "c", namespace = "shop" } }

  wait {
    fields = { "status.phase" = "Ready" }
  }
}
