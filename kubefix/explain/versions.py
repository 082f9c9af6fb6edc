"""Causes that lie in an API's versions: one that is still stored, one that is deprecated, one that never was."""

import json

from kubefix.catalog.apis import KUBERNETES, version_of
from kubefix.catalog.known import storage_migrator
from kubefix.engine.absence import unknown_version
from kubefix.explain.case import Case, command
from kubefix.explain.evidence import history
from kubefix.explain.model import Cause, Diagnosis, Form, NextStep
from kubefix.explain.remedies import SETTLE


def stored_version(case: Case) -> Diagnosis | None:
    if case.failure.form is not Form.STORED_VERSION:
        return None
    version = case.failure.version
    crd = f"{case.failure.plural}.{case.failure.group}"
    migrator = storage_migrator(case.engine.naming.names.provider(case.group, case.kind))
    storage = command("kubectl", "get", "crd", crd, "-o", "jsonpath={.spec.versions[?(@.storage==true)].name}")
    patch = json.dumps({"status": {"storedVersions": ["VERSION"]}})
    by_hand = (
        NextStep(
            f"Find the VERSION that is stored now. If it is {version}, first install a release with both.", storage
        ),
        NextStep(
            "Write every object again.", f"{command('kubectl', 'get', crd, '-A', '-o', 'json')} | kubectl replace -f -"
        ),
        NextStep(
            "Only if that succeeds, tell the CRD. Then upgrade again.",
            command("kubectl", "patch", "crd", crd, "--subresource=status", "--type=merge", "-p", patch),
        ),
    )
    steps = (
        (NextStep("Have every object stored in the new version, then upgrade again.", migrator),)
        if migrator
        else by_hand
    )
    return Diagnosis(
        Cause.STORED_VERSION,
        f"The cluster may still store objects as {version}, so it refuses a CRD without that version. "
        "Editing the files does not change that.",
        (f"The CRD {crd} has {version} in status.storedVersions.", *history(case)),
        (*_file_steps(case, "The files have this version too. Fix and apply them first.") * bool(case.places), *steps),
    )


def deprecated(case: Case) -> Diagnosis | None:
    if case.failure.form is not Form.WARNING:
        return None
    summary = "The cluster still serves this API, and warns that it is deprecated."
    if case.engine.book.conversions(case.api_version, case.kind):
        return Diagnosis(Cause.DEPRECATED, summary, history(case), _file_steps(case, "Fix the files."))
    step = NextStep("kubefix has no rule for it. Move what uses it to the API that the warning names, if it names one.")
    return Diagnosis(Cause.DEPRECATED, summary, history(case), (step,))


def never_existed(case: Case) -> Diagnosis | None:
    remark = unknown_version(case.engine.naming.names, case.api_version, case.kind) if case.has_version else None
    if remark is None or case.engine.catalog.lists_kind(case.group, case.kind).value is False:
        return None
    summary = f"{case.kind} has no version {version_of(case.api_version)}."
    settle = None if case.engine.catalog.listings else SETTLE
    return Diagnosis(Cause.VERSION_MISSING, summary, (remark.message,), (NextStep(remark.next_step),), settle)


def _file_steps(case: Case, text: str) -> tuple[NextStep, ...]:
    """The options are those without which a run would not convert this API."""
    api, route = (
        case.engine.catalog.api(case.api_version, case.kind),
        case.engine.router.route(case.api_version, case.kind),
    )
    if route and route.rule:
        return case.rewriting(text)
    if api and api.project == KUBERNETES:
        return (NextStep("The target still serves it. Run kubefix again when you raise --target."),)
    return case.rewriting(text, "--cluster")
