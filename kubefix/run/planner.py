"""Makes the plan for a run, and writes it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from operator import attrgetter

from kubefix.engine.engine import Engine
from kubefix.findings import Finding, Severity
from kubefix.hosts import FOLLOW_UPS, HOSTS
from kubefix.plan.consumers import Consumers
from kubefix.plan.inventory import total
from kubefix.plan.model import Host, Plan, Proposal, Unit, unreadable
from kubefix.run.add_ons import counted_by_add_on, local_files, notes_on_sources, releases_found
from kubefix.run.engines import by_config
from kubefix.run.follow_ups import joined
from kubefix.run.review import Review
from kubefix.run.workers import Batch
from kubefix.settings import FailOn
from kubefix.workspace.commit import commit
from kubefix.workspace.walk import Found
from kubefix.workspace.workspace import Workspace

Progress = Callable[[int, int], None]  # units done, units in all
_PLACE = attrgetter("path", "line", "column")


def make_plan(
    engine: Engine, workspace: Workspace, progress: Progress | None = None, review: Review | None = None
) -> Plan:
    """`engine` serves the files of its own `.kubefix.toml`, and lends its flags and its cluster to the others."""
    parts = list(by_config(engine, workspace))
    files = [path for _, found in parts for path in found.files]
    local = local_files(engine, workspace.covering(Found(workspace.found.paths, files, {*workspace.found.paths})))
    parts = [(own.reading(local), found) for own, found in parts]
    engines = [own for own, _ in parts]
    plans = [_plan_part(own, workspace.covering(found), progress, review) for own, found in parts]
    findings = [*(finding for plan in plans for finding in plan.findings), *notes_on_sources(engines)]
    return Plan(
        target="; ".join(dict.fromkeys(plan.target for plan in plans)),
        files=sum(plan.files for plan in plans),
        findings=sorted(findings, key=_PLACE),
        groups=[group for plan in plans for group in plan.groups],
        skipped=dict(Counter(kind.value for _, found in parts for _, kind in found.skipped)),
        books=[own.book for own, _ in parts],
        releases=releases_found(engines),
        inventory=total(plan.inventory for plan in plans),
    )


def write_plan(plan: Plan) -> tuple[Plan, list[str]]:
    """The plan as it was carried out, and why parts of it were not."""
    results = list(zip(plan.groups, commit(plan.groups), strict=True))
    unwritten = {change.path.as_posix() for group, failure in results if failure for change in group}
    findings = [replace(finding, fixed=False) if finding.path in unwritten else finding for finding in plan.findings]
    written = [group for group, failure in results if not failure]
    return replace(plan, findings=findings, groups=written), [failure for _, failure in results if failure]


def find_units(workspace: Workspace, hosts: Iterable[Host]) -> list[Unit]:
    units: list[Unit] = []
    files = workspace.found.files
    for host in hosts:
        own = [unit for unit in host.claim(workspace, files) if unit.files]
        claimed = {path for unit in own for path in unit.files}
        files = [path for path in files if path not in claimed] if claimed else files
        units += own
    return units


def _plan_part(engine: Engine, workspace: Workspace, progress: Progress | None, review: Review | None) -> Plan:
    units = find_units(workspace, HOSTS)
    batch = Batch(engine, workspace, Consumers(workspace, (host.loads for host in HOSTS if host.loads)), units)
    proposals = [unreadable(folder, cause) for folder, cause in workspace.found.closed]
    for done, proposal in enumerate(_settled(batch, review), start=1):
        proposals.append(proposal)
        if progress:
            progress(done, len(units))
    planned = workspace
    for host in FOLLOW_UPS:
        changes = [change for proposal in proposals for change in proposal.changes]
        planned = planned if changes == planned.changes else workspace.after(changes)
        batch = Batch(engine, planned, Consumers(planned, ()), find_units(planned, [host]))
        proposals = joined(proposals, later) if (later := list(_settled(batch, review))) else proposals
    return _plan(engine, proposals, sum(len(unit.files) for unit in units))


def _settled(batch: Batch, review: Review | None) -> Iterator[Proposal]:
    decided = list(batch.all_decided()) if review else batch.all_decided()  # no worker outlasts the first question
    for unit, proposal in zip(batch.units, decided, strict=True):
        if review:
            proposal = review.settle(proposal, partial(batch.decided, unit))
        if not batch.workspace.new_files.reserve(proposal.changes):  # a unit in another process took a name
            proposal = batch.decided(unit)
            batch.workspace.new_files.reserve(proposal.changes)
        yield proposal


def _plan(engine: Engine, proposals: list[Proposal], files: int) -> Plan:
    findings = [finding for proposal in proposals for finding in proposal.findings]
    groups = [proposal.changes for proposal in proposals if proposal.changes]
    if any(finding.kept_in for finding in findings):
        from kubefix.run.still_applied import still_to_do

        findings += still_to_do(engine, findings, [change for group in groups for change in group])
        findings = [finding for finding in findings if finding.message or not finding.kept_in]
    findings = counted_by_add_on(list(_without_repeats(sorted(findings, key=_PLACE))))
    if (fail_on := engine.settings.fail_on) is not FailOn.DEPRECATED:
        tolerated = (fail_on is FailOn.NEVER or each.severity is not Severity.REMOVED for each in findings)
        findings = [replace(each, is_tolerated=it) for each, it in zip(findings, tolerated, strict=True)]
    inventory = total(proposal.inventory for proposal in proposals)
    return Plan(engine.catalog.describe(), files, findings, groups, books=[engine.book], inventory=inventory)


def _without_repeats(findings: list[Finding]) -> Iterator[Finding]:
    said = set()
    for finding in findings:
        if not finding.once or finding.message not in said:
            yield finding
        if finding.once:
            said.add(finding.message)
