"""What a finding says about an outdated API, before any rule has looked at the object."""

from dataclasses import replace

from kubefix.catalog.apis import KUBERNETES, LATEST, Api, Release
from kubefix.findings import UNSERVED, Remark, Safety, Severity


def outdated(api: Api, is_gone: bool, rule: str, safety: Safety, advice: str = "", successor: str = "") -> Remark:
    removal = f"{_title(api)} {api.removed}" if api.removed and api.removed != LATEST else ""
    if is_gone:
        state = f"was removed in {removal}" if removal else "is not served"
    elif removal:
        state = f"is deprecated, and is removed in {removal}"
    else:
        state = "is deprecated" if api.deprecated or not successor else "is outdated"
    replaced = f"; {successor} replaces it" if successor else ""
    return Remark(
        rule,
        safety,
        f"{api.api_version} {state}{replaced}.",
        advice,
        severity=Severity.REMOVED if is_gone else Severity.DEPRECATED,
        breaks_in=str(api.removed) if api.project == KUBERNETES and api.removed else "",
    )


def too_new(api: Api, release: Release) -> Remark:
    message = f"{api.api_version} came with {_title(api)} {api.introduced}, and the target is {release}."
    advice = "Raise --target, or write the object for the older API by hand. kubefix never downgrades."
    return Remark(UNSERVED, Safety.MANUAL, message, advice, severity=Severity.REMOVED)


def ask_for_target(project: str, rule: str) -> Remark:
    return Remark(
        rule,
        Safety.NOTE,
        f"This uses an old API of {project}, and kubefix does not know which release you run.",
        f"Pass --target {project}=VERSION, --target latest, --kinds FILE or --cluster.",
        add_on=project,
    )


def ask_about_setting(project: str, rule: str) -> Remark:
    """For a field or annotation that may be old, in an object whose API is fine."""
    message = f"This has a setting that {project} has replaced, and kubefix does not know which release you run."
    return replace(ask_for_target(project, rule), message=message, add_on="", once=True)


def new_object(rule: str, successor: str, is_old_gone: bool) -> Remark:
    return Remark(
        rule,
        Safety.NOTE if is_old_gone else Safety.UNSAFE,
        f"In {successor} this is a new object to the cluster: Helm or a pruning controller deletes the old "
        "one, and plain `kubectl apply` leaves it behind.",
        "Make sure that the new object works and that the old one is gone.",
    )


def _title(api: Api) -> str:
    return "Kubernetes" if api.project == KUBERNETES else api.project
