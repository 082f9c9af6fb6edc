"""Plans a chart: its templates, and the named templates and values that they share."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path

from kubefix.engine.engine import Engine
from kubefix.findings import CHART, Remark, Safety
from kubefix.hosts.helm.callers import check_callers
from kubefix.hosts.helm.chart import Chart
from kubefix.hosts.helm.helpers import new_texts
from kubefix.hosts.helm.kube_version import repair_ranges
from kubefix.hosts.helm.overrides import Overrides
from kubefix.hosts.helm.release_values import edit_chart_values
from kubefix.hosts.helm.renderings import Rendering
from kubefix.hosts.helm.subcharts import check_packed
from kubefix.hosts.helm.unresolved import fragments
from kubefix.hosts.helm.values_files import overrides_note
from kubefix.hosts.helm.verify import verify
from kubefix.plan.model import Proposal, unreadable, unreadable_remark
from kubefix.syntax.document import ParseError
from kubefix.syntax.yaml.document import read_yaml
from kubefix.workspace.source import Source, Unreadable
from kubefix.workspace.workspace import Workspace, absolute

_RELEASES = Remark(
    CHART,
    Safety.NOTE,
    "A chart's templates change. Releases that are already installed keep their old manifests in the cluster, "
    "and `helm upgrade` fails on those once the API is gone. Helm 4.0 and 4.1.0 delete an object whose apiVersion "
    "changes, and report success.",
    "With Helm 3, or 4.1.1 or later, upgrade each release before the cluster. For one that is stuck afterwards, run "
    "`kubefix cluster rewrite RELEASE`.",
    once=True,
)
_BUMP = "Raise `version` in Chart.yaml, as --bump-charts does. "

_MAY_TEST_THE_CLUSTER = re.compile(
    r"Capabilities|semver|\bdefine\b|\b(?:if|with)\b[^}]*(?:include|\$\w|(?i:version|legacy))"
)


def plan_chart(engine: Engine, workspace: Workspace, folder: Path, paths: tuple[Path, ...]) -> Proposal:
    # A template may keep an old API for old clusters, which only its chart can tell.
    templates = {path for path in paths if absolute(path).is_relative_to(absolute(folder / "templates"))}
    proposal = Proposal(understood={path for path in templates if _MAY_TEST_THE_CLUSTER.search(workspace.text(path))})
    values = [path for path in paths if path not in templates and path.suffix != ".tgz"]
    texts, proposal.findings = edit_chart_values(engine, workspace, folder, values)
    chart = Chart(folder, engine.catalog, workspace, texts)
    before = Rendering(engine, chart, [])
    sources: dict[Path, Source] = {}
    for path in paths:
        try:
            if path.suffix == ".tgz" and path not in templates:
                proposal.findings += check_packed(engine, chart, path) if engine.router.is_on(CHART) else []
                continue
            source = sources[path] = workspace.read(path)
            if path in templates and path.name != "NOTES.txt":
                proposal.findings += map(source.finding, fragments(engine, chart, path))
                for refs in before.documents_in(path):
                    verify(list(map(before.plan, refs)))
                    before.refs += refs
        except Unreadable as error:
            proposal.add(unreadable(path, str(error)))
        except ParseError as error:
            proposal.findings.append(source.finding(unreadable_remark(str(error), error.position)))
    proposal.add(_edit(before, sources, templates))
    first = next((Path(each.path) for each in proposal.findings if each.fixed and Path(each.path) in templates), None)
    if first and engine.router.is_on(CHART):
        step = _RELEASES.next_step if engine.settings.bump_charts else _BUMP + _RELEASES.next_step
        proposal.findings.append(sources[first].finding(replace(_RELEASES, next_step=step)))
    return proposal


def _edit(before: Rendering, sources: dict[Path, Source], templates: set[Path]) -> Proposal:
    """Edits the templates, and then what must follow them. Each step reads the chart as the last one left it."""
    engine, chart, proposal = before.engine, before.chart, Proposal()
    plans = {ref: before.plan(ref) for ref in before.refs}
    for ref in (ref for ref in plans if ref.definition):
        check_callers(chart, ref.definition, plans[ref])
    overrides = Overrides(before, sources, templates)
    overrides.mark_unsafe()
    texts = chart.texts | new_texts(before, sources, overrides.can_follow)
    for ref, plan in plans.items():
        if plan.is_fixed and plan.changes_body and engine.router.is_on(CHART):
            plan.remarks += overrides_note(chart, plan)
        proposal.findings += plan.findings(sources[ref.path])
    after = before.edited(texts)
    for changed, findings in repair_ranges(after, sources), overrides.follow(after):
        texts |= changed
        proposal.findings += findings
    for path, source in sources.items():
        try:
            list(read_yaml("" if path in templates else source.text))
        except ParseError as error:
            proposal.findings.append(source.finding(unreadable_remark(str(error), error.position)))
        proposal.changes += source.change(texts.get(path, source.text))
    proposal.findings += overrides.left(before.edited(texts))
    return proposal
