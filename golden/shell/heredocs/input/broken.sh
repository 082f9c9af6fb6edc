if true; then (
kubectl apply -f - <<EOF
apiVersion: rbac.authorization.k8s.io/v1beta1
kind: Role
metadata: {name: a}
EOF
