"""Tells the causes of one error message apart."""

from collections.abc import Callable

from kubefix.catalog.apis import KUBERNETES, version_of
from kubefix.engine.absence import has_other_version, listed_successor
from kubefix.explain.case import Case, command
from kubefix.explain.evidence import history, provenance
from kubefix.explain.model import Cause, Client, Diagnosis, Form, NextStep
from kubefix.explain.remedies import SETTLE, installing, ordering, refreshing, upgrading
from kubefix.explain.versions import deprecated, never_existed, stored_version
from kubefix.findings import CRD_ORDER, TYPO, Safety


def diagnose(case: Case) -> Diagnosis | None:
    """None where the message turns out to be about an object, and not its API."""
    if case.failure.form is Form.NOT_FOUND and case.failure.version and _is_current_built_in(case):
        return None
    tests: tuple[Callable[[Case], Diagnosis | None], ...] = (
        stored_version,
        deprecated,
        _stored_release,
        _uninstall,
        _patch,
        _unnamed,
        _stale,
        _mistyped,
        never_existed,
        _removed,
        _built_in,
        _late,
        _missing,
        _not_built_in,
    )
    return next(filter(None, (test(case) for test in tests)), None) or _undecided(case)


def _is_current_built_in(case: Case) -> bool:
    api = case.engine.catalog.api(case.api_version, case.kind)
    return api is not None and api.project == KUBERNETES and api.is_served(case.engine.catalog.target)


def _stored_release(case: Case) -> Diagnosis | None:
    if case.failure.form is not Form.STORED_RELEASE:
        return None
    steps = [NextStep("Convert the stored release, then run Helm again.", _cluster_rewrite(case, "RELEASE"))]
    if case.places:
        steps += case.rewriting("The chart has this API too.")
    return Diagnosis(
        Cause.STORED_RELEASE,
        "The release that Helm has stored in the cluster holds this API. Editing the chart does not change that.",
        ("Helm failed while it read the manifest of the current release, not the chart.", *history(case)),
        tuple(steps),
    )


def _uninstall(case: Case) -> Diagnosis | None:
    if case.failure.form is not Form.UNINSTALL:
        return None
    summary = "Helm hides the cause. Often the stored release holds an API that the cluster no longer serves."
    settle = NextStep("Run kubefix explain on the output of this:", "helm uninstall RELEASE --debug")
    name = next((each.name for each in case.mentions if each.name and each.name[0].isalnum()), "RELEASE")
    step = NextStep("If so, convert the stored release, then uninstall again.", _cluster_rewrite(case, name))
    return Diagnosis(Cause.UNDECIDED, summary, (), (step,), settle)


def _cluster_rewrite(case: Case, release: str) -> str:
    settings = case.engine.settings
    given = (("--context", settings.context), ("--kubeconfig", settings.kubeconfig))
    flags = (str(word) for pair in given if pair[1] for word in pair)
    return command("kubefix", "cluster", "rewrite", release, "--namespace", "NAMESPACE", *flags)


def _patch(case: Case) -> Diagnosis | None:
    if case.failure.form is not Form.PATCH:
        return None
    typo = case.engine.naming.typo(case.api_version, case.kind)
    evidence = (typo.remark.message,) if typo else history(case)
    compare = NextStep("Give the patch the apiVersion, kind, name and namespace of the object that it is for.")
    return Diagnosis(
        Cause.PATCH,
        "A Kustomize patch names an object that its base does not have. No cluster was asked.",
        evidence,
        case.rewriting("Move the patch and its base to the same API.") if evidence else (compare,),
    )


def _unnamed(case: Case) -> Diagnosis | None:
    is_enough = case.failure.group is not None and (case.failure.version or case.failure.form is not Form.NOT_FOUND)
    if case.kind and (is_enough or case.places):
        return None
    return Diagnosis(
        Cause.UNDECIDED,
        "The error does not give both the kind and its apiVersion.",
        provenance(case) if case.failure.group else (),
        (NextStep("Run kubefix explain again with --in PATH, to find the object."),),
        SETTLE,
    )


def _stale(case: Case) -> Diagnosis | None:
    catalog = case.engine.catalog
    # An error that names no version says that the client knows none at all.
    is_about_kind = case.failure.kind and not case.failure.version
    served, listing = (
        catalog.lists_kind(case.group, case.kind) if is_about_kind else catalog.answer(case.api_version, case.kind)
    )
    if not served or listing is None or case.failure.form is Form.NOT_FOUND:
        return None
    return Diagnosis(
        Cause.STALE,
        "The cluster has this kind, and the manifest needs no edit. The client's discovery is stale, "
        "it may not list CRDs, or it talks to another cluster.",
        (f"{listing.title} lists {case.kind} in {case.failure.api or case.api_version}.", *provenance(case)),
        refreshing(case),
    )


def _mistyped(case: Case) -> Diagnosis | None:
    typo = case.engine.naming.typo(case.api_version, case.kind)
    if typo is None:
        return None
    message = typo.remark.message
    if case.group and not case.has_version:
        message = message.replace(f"/{version_of(case.api_version)}", "")
    is_safe = typo.remark.safety is Safety.SAFE
    steps: tuple[NextStep, ...] = (NextStep(typo.remark.next_step),)
    if typo.api_version:
        steps = case.rewriting("Repair the name.", unsafe=() if is_safe else (TYPO,))
    summary = "The name is mistyped." if is_safe else "The name is probably mistyped."
    return Diagnosis(Cause.MISTYPED, summary, (message,), steps, None if is_safe else SETTLE)


def _removed(case: Case) -> Diagnosis | None:
    catalog = case.engine.catalog
    api, route = catalog.api(case.api_version, case.kind), case.engine.router.route(case.api_version, case.kind)
    if api is None or not history(case):
        return None
    if api.project == KUBERNETES:
        if api.removed is None or api.removed > (catalog.current or catalog.newest):
            return None
        if case.client is Client.PROGRAM:
            summary = "A program asks for this API, which Kubernetes removed. No manifest is at fault."
            return Diagnosis(Cause.REMOVED, summary, history(case), upgrading(case))
        # The error proves this release, and no later one.
        is_known = catalog.is_target_given or catalog.current is not None
        steps = case.rewriting("Fix the files.", *([] if is_known else ["--target", str(api.removed)]))
        if not case.engine.book.conversions(case.api_version, case.kind):
            steps = (NextStep("Remove the object, or write it anew for a served API."),)
        elif case.places and all(finding.safety is Safety.NOTE for finding in case.findings):
            steps = (
                NextStep(
                    "kubefix has no fix there: it is excused, or meant for older clusters. See why this one got it."
                ),
            )
        return Diagnosis(Cause.REMOVED, "Kubernetes removed this API.", history(case), steps)
    is_routed = bool(route and route.rule)
    lacks_successor = catalog.listings and catalog.serves(case.api_version, case.kind) is False
    has_successor = is_routed or listed_successor(case.engine.router, case.api_version, case.kind)
    if not has_successor and (lacks_successor or not api.removed):
        return None
    is_sure = is_routed and bool(catalog.listings or not api.removed)
    summary = f"This is an old API of {api.project}."
    if not is_sure:
        summary += " The cluster probably runs a release that has dropped it, or else lacks the CRD."
    return Diagnosis(
        Cause.REMOVED,
        summary,
        history(case),
        upgrading(case)
        if case.client is Client.PROGRAM
        else case.rewriting("Fix the files.", *([] if is_routed else ["--cluster"])),
        None if is_sure else SETTLE,
    )


def _built_in(case: Case) -> Diagnosis | None:
    catalog = case.engine.catalog
    api = catalog.api(case.api_version, case.kind)
    if api is None or api.project != KUBERNETES:
        return None
    since = f"Kubernetes has had {case.kind} in {case.api_version} since {api.introduced}."
    upgrade = NextStep("Upgrade the cluster or turn the API on, or write the object for an API that it serves.")
    if api.use == "config":
        summary = "This configures a component, and no cluster serves it."
        return Diagnosis(Cause.VERSION_MISSING, summary, (), (NextStep("Keep the file out of what is applied."),))
    if catalog.current and not api.is_served(catalog.current):
        evidence = (since, f"The cluster runs {catalog.current}.")
        return Diagnosis(Cause.VERSION_MISSING, "The cluster is too old for this API.", evidence, (upgrade,))
    if absence := case.engine.naming.absence(case.api_version, case.kind):
        summary = "The cluster does not serve this API."
        return Diagnosis(Cause.VERSION_MISSING, summary, (since, absence.message), (upgrade,))
    return Diagnosis(
        Cause.UNDECIDED,
        "The name is right. The cluster is too old for it or has it turned off, or the client's discovery is stale.",
        (since,),
        (
            NextStep("If the cluster lacks it: upgrade, or write the object for an API that it serves."),
            *_if_served(case),
        ),
        SETTLE,
    )


def _late(case: Case) -> Diagnosis | None:
    if _installed(case) or case.engine.catalog.lists_kind(case.group, case.kind).value:
        return None
    defined = case.engine.naming.names.local.find(case.group, case.kind)
    version = version_of(case.api_version)
    defined = [crd for crd in defined if version in crd.versions or not case.has_version]
    order = [finding.message for finding in case.findings if finding.rule == CRD_ORDER]
    evidence = [*order[:1], *(f"{crd.provider} defines the CRD." for crd in defined[:1])]
    if not evidence:
        return None
    return Diagnosis(
        Cause.CRD_LATE,
        "The CRD is installed too late: it comes in the same run as the object. The name needs no edit.",
        (*provenance(case), *evidence),
        ordering(case, defined[0].provider.rpartition(":")[0] if defined else ""),
    )


def _installed(case: Case) -> str:
    return next((mention.installed for mention in case.mentions if mention.installed), "")


def _missing(case: Case) -> Diagnosis | None:
    catalog = case.engine.catalog
    absence = case.engine.naming.absence(case.api_version, case.kind)
    is_absent = absence is not None and absence.safety is Safety.MANUAL
    if _installed(case) or (is_absent and has_other_version(case.engine.naming.names, case.group, case.kind)):
        seen = absence.message if absence else f"The client found version {_installed(case)} in the cluster."
        step = NextStep("Install the release that serves this version, or write the object for the one that is served.")
        return Diagnosis(Cause.VERSION_MISSING, "The CRD is installed, but not this version.", (seen,), (step,))
    if absence is None or not is_absent:
        return None
    if case.group in catalog.built_in_groups:
        return Diagnosis(
            Cause.MISTYPED, "No such kind is in this group.", (absence.message,), (NextStep(absence.next_step),)
        )
    steps = (NextStep(absence.next_step), *installing(case))
    return Diagnosis(Cause.CRD_MISSING, "The CRD is not installed. The name needs no edit.", (absence.message,), steps)


def _not_built_in(case: Case) -> Diagnosis | None:
    catalog = case.engine.catalog
    if case.group not in catalog.built_in_groups or case.engine.naming.names.find(case.group, case.kind):
        return None
    evidence = [f"No Kubernetes up to {catalog.newest} has {case.kind} in {case.failure.api or case.api_version}."]
    if groups := sorted({resource.group for resource in case.engine.naming.names.with_kind(case.kind)} - {""}):
        evidence.append(f"These groups have it: {', '.join(groups)}.")
    step = NextStep("Give the object the apiVersion of the project that provides its kind.")
    return Diagnosis(Cause.MISTYPED, "The group is built in, and has no such kind.", tuple(evidence), (step,), SETTLE)


def _undecided(case: Case) -> Diagnosis:
    project = case.engine.naming.names.provider(case.group, case.kind) or "the project that provides it"
    has_kind, listing = case.engine.catalog.lists_kind(case.group, case.kind)
    if has_kind and listing:
        return Diagnosis(
            Cause.UNDECIDED,
            "The CRD is installed. Either it lacks this version, or the client's discovery is stale.",
            (f"{listing.title} lists the kind, but not all its versions.", *provenance(case)),
            (
                NextStep(f"If the cluster lacks the version: install a release of {project} that has it."),
                *_if_served(case),
            ),
            NextStep(
                "This shows the versions.",
                command("kubectl", "get", "crd", *filter(None, [case.crd_name]), "-o", "yaml"),
            ),
        )
    return Diagnosis(
        Cause.UNDECIDED,
        "Either the CRD is not installed (yet), or the client does not see it.",
        provenance(case) or (f"kubefix knows no {case.kind} in {case.failure.api}, and no name that is close.",),
        (NextStep(f"If the cluster lacks it: install {project} first."), *installing(case), *_if_served(case)),
        SETTLE,
    )


def _if_served(case: Case) -> tuple[NextStep, ...]:
    return (
        NextStep("If the cluster has it: the client's discovery is stale, or it may not list CRDs."),
        *refreshing(case),
    )
