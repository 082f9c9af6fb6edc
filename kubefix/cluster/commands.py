"""`kubefix cluster check` and `kubefix cluster rewrite`, each as a plan for the reports."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path

from kubefix.catalog.connection import StatusError
from kubefix.cluster.applied import Objects, outdated_resources, undiscovered
from kubefix.cluster.live import CRDS, LiveCluster, refused
from kubefix.cluster.metrics import requested
from kubefix.cluster.records import STORES, CorruptRecord, History, histories, in_use
from kubefix.cluster.releases import Repair, repairs
from kubefix.cluster.revisions import Overtaken, commit
from kubefix.cluster.stored_versions import blocking
from kubefix.errors import UsageError, did_you_mean
from kubefix.findings import APPLIED_API, HELM_RELEASE, REQUESTED_API, STORED_VERSION, Finding, Severity
from kubefix.plan.model import Plan
from kubefix.run.planner import Progress
from kubefix.settings import FailOn
from kubefix.workspace.source import Change

ProgressBar = Callable[[str], AbstractContextManager[Progress]]
_CRDS_PER_PAGE = 10  # one may take a megabyte


def check(cluster: LiveCluster, progress_bar: ProgressBar) -> Plan:
    plan = _empty_plan(cluster)
    releases: list[History] = []
    if REQUESTED_API in cluster.checks and not cluster.namespace:
        plan.findings += requested(cluster)
    if HELM_RELEASE in cluster.checks:
        releases = _releases(cluster, plan)
        for repair in _repairs(cluster, releases, plan, progress_bar):
            plan.findings += repair.advised(cluster)
    retiring = (
        _check_crds(cluster, plan, progress_bar) if STORED_VERSION in cluster.checks and not cluster.namespace else []
    )
    if APPLIED_API in cluster.checks:
        objects = Objects(cluster, {(history[-1].namespace, history[-1].release) for history in releases})
        resources = outdated_resources(cluster, retiring)
        with progress_bar("Reading objects") as progress:
            for done, resource in enumerate(resources, 1):
                plan.findings += objects.findings(resource)
                progress(done, len(resources))
        plan.findings += undiscovered(cluster)
        plan.read["objects"] = objects.count
    return _finished(cluster, plan)


def rewrite(
    cluster: LiveCluster, names: list[str], diffs: list[str] | None, progress_bar: ProgressBar
) -> tuple[Plan, list[str]]:
    """The plan and its failures. No `names` means all. Given `diffs`, it adds to them and writes nothing."""
    plan, failures = _empty_plan(cluster), []
    releases = _releases(cluster, plan)
    if names:
        releases = _named(cluster, releases, names, plan)
    for repair in _repairs(cluster, releases, plan, progress_bar):
        records = repair.records()
        try:
            if diffs is not None:
                diffs.append(repair.diff())
            elif records or repair.stale:
                commit(cluster.connection, repair.last, records, repair.stale)
            plan.groups += ([Change(Path(record.revision.path), None, b"")] for record in records)
        except Overtaken:
            repair = repair.withheld("Helm has changed the release meanwhile.", "Run kubefix again.")
        except (UsageError, CorruptRecord) as error:
            failures.append(f"Release {repair.last.release} in {repair.last.namespace}: {_cause(error, repair)}")
            repair = repair.withheld("The rewrite did not finish.", "Run kubefix again once it can write.")
        plan.findings += repair.findings
    return _finished(cluster, plan), failures


def _cause(error: Exception, repair: Repair) -> str:
    if not isinstance(error, StatusError):
        return str(error)
    if error.is_forbidden:
        return f"the cluster refuses the write. It needs create and update on {repair.last.store}, and room in a quota."
    if "too long" in str(error.details.get("message")).lower():
        return "the converted record is larger than the 1 MB that the cluster stores."
    return f"{error.cause}."


def _empty_plan(cluster: LiveCluster) -> Plan:
    scope = f", namespace {cluster.namespace} alone" if cluster.namespace else ""
    return Plan(cluster.engine.catalog.describe() + scope, 0, [], [], books=[cluster.engine.book], read={"releases": 0})


def _releases(cluster: LiveCluster, plan: Plan) -> list[History]:
    releases: list[History] = []
    for store, kind in STORES.items():
        try:
            releases += filter(in_use, histories(cluster.connection, store, cluster.namespace))
        except StatusError as error:
            right = f"get and list on {store}" + ", or pass --namespace" * (not cluster.namespace)
            what = f"The Helm releases in {kind}s"
            plan.findings.append(refused(f"releases/{store}", what, error, right, namespace=cluster.namespace))
    return releases


def _named(cluster: LiveCluster, releases: list[History], names: list[str], plan: Plan) -> list[History]:
    known = {history[-1].release for history in releases}
    for name in names:
        if name not in known:
            hint = f" {plan.findings[0].message}" if plan.findings else did_you_mean(name, known)
            raise UsageError(f"Namespace {cluster.namespace} has no Helm release {name!r}.{hint}")
    plan.findings.clear()  # all were found, so a store that cannot be listed does not matter
    return [history for history in releases if history[-1].release in names]


def _repairs(cluster: LiveCluster, releases: list[History], plan: Plan, progress_bar: ProgressBar) -> Iterator[Repair]:
    plan.read["releases"] = len(releases)
    with progress_bar("Reading releases") as progress:
        for done, repair in enumerate(repairs(cluster, releases), 1):
            yield repair
            progress(done, len(releases))


def _check_crds(cluster: LiveCluster, plan: Plan, progress_bar: ProgressBar) -> list[tuple[str, str]]:
    """Also gives the groups and kinds that have a deprecated version, or one that is not served."""
    plan.read["CRDs"], retiring = 0, []
    try:
        total = sum(1 for _ in cluster.connection.items(CRDS))
        with progress_bar("Reading CRDs") as progress:
            for crd in cluster.connection.items(CRDS, whole=_CRDS_PER_PAGE):
                plan.findings += blocking(cluster, crd)
                if any(each.get("deprecated") or not each["served"] for each in crd["spec"]["versions"]):
                    retiring.append((crd["spec"]["group"], crd["spec"]["names"]["kind"]))
                plan.read["CRDs"] += 1
                progress(plan.read["CRDs"], total)
    except StatusError as error:
        plan.findings.append(refused("crds", "The CRDs", error, "list on customresourcedefinitions"))
    return retiring


def _finished(cluster: LiveCluster, plan: Plan) -> Plan:
    fail_on = cluster.engine.settings.fail_on

    def judged(finding: Finding) -> Finding:
        is_minor = fail_on is FailOn.REMOVED and finding.severity is not Severity.REMOVED
        return replace(finding, is_tolerated=fail_on is FailOn.NEVER or is_minor)

    return replace(plan, findings=sorted(map(judged, plan.findings), key=lambda each: (each.path, each.line)))
