output "issuer" {
  value      = kubectl_manifest.issuer.name
  depends_on = [kubectl_manifest.issuer]
}
