# kubernetes_ingress.web is the way in.
output "summary" {
  value      = "${kubernetes_ingress_v1.web.metadata.0.name} ${kubernetes_manifest.reader_v1.manifest.kind}"
  depends_on = [kubernetes_cron_job_v1.report]
}
