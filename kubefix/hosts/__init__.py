"""The kinds of file that hold manifests. Each host claims its files among those that the earlier ones left."""

from kubefix.hosts import (
    embedded,
    helm,
    ingress_nginx,
    jsonnet,
    kustomize,
    manifests,
    markdown,
    pod_security,
    scripts,
    shell,
    terraform,
    text,
)
from kubefix.plan.model import Host

HOSTS = (
    embedded.after(helm.HOST),
    terraform.HOST,
    scripts.HOST,
    embedded.after(kustomize.HOST),
    jsonnet.HOST,
    shell.HOST,
    markdown.HOST,
    embedded.after(manifests.HOST),
    text.HOST,
)

# These run afterwards, one by one. Each may claim any file, and reads it as the plan so far leaves it.
FOLLOW_UPS: tuple[Host, ...] = (
    helm.RELEASE_VALUES,
    ingress_nginx.HOST,
    pod_security.HOST,
    helm.BUMP,  # last, as it follows every change
)
