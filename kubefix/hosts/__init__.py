"""The kinds of file that hold manifests. Each host claims its files among those that the earlier ones left."""

from kubefix.hosts import helm, kustomize, manifests, scripts, terraform, text

HOSTS = (
    helm.HOST,
    terraform.HOST,
    scripts.HOST,
    kustomize.HOST,
    manifests.HOST,
    text.HOST,
)
