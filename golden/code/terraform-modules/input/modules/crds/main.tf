resource "kubernetes_manifest" "widgets" {
  manifest = yamldecode(file("${path.module}/widgets.yaml"))
}
