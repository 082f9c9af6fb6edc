kubectl apply -f - <<EOF
apiVersion: extensions/v1beta1
kind: Ingress
metadata: {name: shop}
spec:
  backend: {serviceName: web, servicePort: 80}
EOF
kubectl get ingress shop -o jsonpath='{.spec.backend.serviceName}'
curl "$SERVER/apis/rbac.authorization.k8s.io/v1beta1/namespaces/a/roles" -d @- <<EOF
{"apiVersion": "rbac.authorization.k8s.io/v1beta1", "kind": "Role", "metadata": {"name": "a"}}
EOF
