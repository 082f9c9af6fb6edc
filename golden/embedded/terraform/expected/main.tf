resource "helm_release" "shop" {
  name  = "shop"
  chart = "shop"
  values = [<<-EOT
    extraObjects:
      - apiVersion: networking.k8s.io/v1
        kind: Ingress
        metadata:
          name: ${var.name}
        spec:
          defaultBackend:
            service:
              name: ${var.name}
              port:
                number: 80
  EOT
    , yamlencode({
      extraDeploy = [{ apiVersion = "rbac.authorization.k8s.io/v1", kind = "Role", metadata = { name = "a" } }]
  })]
}
