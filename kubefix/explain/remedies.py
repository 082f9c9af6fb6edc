"""What to do about a cause, in the terms of the tool that failed."""

from kubefix.explain.case import Case, command
from kubefix.explain.model import Client, NextStep
from kubefix.findings import CRD_ORDER, Safety

_PLAN_TIME = (
    "kubernetes_manifest asks the cluster at plan time, before anything is installed, so depends_on does not help."
)
_CONVERT = "Once the cluster shows that it lacks the CRD, kubefix can do the first."
_WAYS_OUT = (
    NextStep("Either make it a kubectl_manifest, with depends_on on what installs the CRD."),
    NextStep("Or use two applies, the CRD's first.", "terraform apply -target=helm_release.NAME && terraform apply"),
)
SETTLE = NextStep(
    "Run kubefix explain again with --cluster, or with --kinds and the output of `kubectl get crd`, or of this:",
    "kubectl api-resources; kubectl api-versions",
)
_REFRESH = {
    Client.OTHER: NextStep(
        "This refreshes kubectl's cache. Then check that the client uses the same context, and try again.",
        "kubectl api-resources",
    ),
    Client.KUBERNETES_PROVIDER: NextStep(
        "Check that the provider names this cluster and may list CRDs, then plan again.", "terraform plan"
    ),
    Client.KUBECTL_PROVIDER: NextStep(
        "Check that the provider names this cluster, then apply again.", "terraform apply"
    ),
    Client.ARGO_CD: NextStep(
        "Invalidate the cluster's cache in Argo CD's settings, or restart its controller.",
        "kubectl -n argocd rollout restart statefulset argocd-application-controller",
    ),
    Client.FLUX: NextStep(
        "Restart the controller, so that it asks again.",
        "kubectl -n flux-system rollout restart deployment kustomize-controller",
    ),
    Client.KYVERNO: NextStep(
        "Apply the policy again once Kyverno has seen the CRD, or restart its admission controller."
    ),
    Client.PROGRAM: NextStep("Check that the program talks to this cluster, and restart it."),
    Client.GITLAB_AGENT: NextStep(
        "Restart the agent, and check that its service account may list CRDs.",
        "kubectl auth can-i list customresourcedefinitions --as system:serviceaccount:NAMESPACE:NAME",
    ),
}
_ORDER = {
    Client.KUBECTL_PROVIDER: "Give the kubectl_manifest a depends_on on what installs the CRD, or use two applies.",
    Client.ARGO_CD: "Put the CRD in an earlier sync wave, and set SkipDryRunOnMissingResource=true on the object.",
    Client.FLUX: "Put the CRD in a Kustomization of its own, and name that one in dependsOn.",
}


def refreshing(case: Case) -> tuple[NextStep, ...]:
    return (_REFRESH[case.client],)


def upgrading(case: Case) -> tuple[NextStep, ...]:
    upgrade = NextStep("Upgrade the program that logs this to a release that supports your cluster.")
    own = case.by_hand or (NextStep("If it is your own, move its code to a served API, and build it again."),)
    return upgrade, *own


def installing(case: Case) -> tuple[NextStep, ...]:
    """The trap that waits for those who install the CRD in the same run."""
    if case.client is Client.KUBERNETES_PROVIDER:
        return (NextStep(f"If the same apply installs the CRD, it comes too late: {_PLAN_TIME}"), *_WAYS_OUT)
    if case.client in _ORDER:
        return (NextStep(f"If the same run installs the CRD, it comes too late. {_ORDER[case.client]}"),)
    return ()


def ordering(case: Case, crd_file: str) -> tuple[NextStep, ...]:
    found = [finding for finding in case.findings if finding.rule == CRD_ORDER]
    if any(finding.safety is Safety.UNSAFE for finding in found):
        return case.rewriting("kubefix can make it a kubectl_manifest.")
    if found and case.client is Client.KUBERNETES_PROVIDER:
        return (NextStep(found[0].next_step), *case.rewriting(_CONVERT, "--cluster", unsafe=(CRD_ORDER,)))
    if case.client is Client.KUBERNETES_PROVIDER:
        return (NextStep(_PLAN_TIME), *_WAYS_OUT)
    if case.client in _ORDER:
        return (NextStep(_ORDER[case.client]),)
    if "/templates/" in f"/{crd_file}":
        return (
            NextStep("Move the CRD to the chart's crds/ folder, which Helm installs first, or to a chart of its own."),
        )
    wait = command("kubectl", "wait", "--for=condition=Established", f"crd/{case.crd_name}")
    apply = command("kubectl", "apply", f"--filename={crd_file}")
    return (NextStep("Apply the CRD first, wait for it, and then apply the rest.", f"{apply}; {wait}"),)
