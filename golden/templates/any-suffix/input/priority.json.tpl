{
  "apiVersion": "scheduling.k8s.io/v1beta1",
  "kind": "PriorityClass",
  "metadata": {"name": "${name}"},
  "value": 1000
}
