"""The kinds of file that hold manifests. Each host claims its files among those that the earlier ones left."""

from kubefix.hosts import helm, kustomize, manifests, scripts, terraform, text
from kubefix.plan.model import Host

HOSTS = (
    helm.HOST,
    terraform.HOST,
    scripts.HOST,
    kustomize.HOST,
    manifests.HOST,
    text.HOST,
)

# These run afterwards, one by one. Each may claim any file, and reads it as the plan so far leaves it.
FOLLOW_UPS: tuple[Host, ...] = ()
