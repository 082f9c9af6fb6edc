resource "helm_release" "shop" {
  name  = "shop"
  chart = "shop"
  values = [<<-EOT
    extraObjects:
      - apiVersion: networking.k8s.io/v1beta1
        kind: Ingress
        metadata:
          name: ${var.name}
        spec:
          backend:
            serviceName: ${var.name}
            servicePort: 80
  EOT
    , yamlencode({
      extraDeploy = [{ apiVersion = "rbac.authorization.k8s.io/v1beta1", kind = "Role", metadata = { name = "a" } }]
  })]
}
