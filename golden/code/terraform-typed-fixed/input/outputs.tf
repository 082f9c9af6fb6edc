# kubernetes_ingress.web is the way in.
output "summary" {
  value      = "${kubernetes_ingress.web.metadata.0.name} ${kubernetes_manifest.reader.manifest.kind}"
  depends_on = [kubernetes_cron_job.report]
}
