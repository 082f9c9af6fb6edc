output "issuer" {
  value      = kubernetes_manifest.issuer.manifest.metadata.name
  depends_on = [kubernetes_manifest.issuer]
}
