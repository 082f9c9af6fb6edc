"""Plans a chart: its templates, and the named templates and values that they share."""

from __future__ import annotations

from pathlib import Path

from kubefix.engine.engine import Engine
from kubefix.findings import CHART, Remark, Safety
from kubefix.hosts.helm.chart import VALUES_FILE, Chart
from kubefix.hosts.helm.files import TemplateFile, draft_file, findings_in_definitions
from kubefix.hosts.helm.layout import renders_objects
from kubefix.hosts.helm.overrides import Overrides
from kubefix.hosts.helm.renderings import Address, Rendering
from kubefix.hosts.helm.sharing import new_texts
from kubefix.hosts.helm.subcharts import check_packed
from kubefix.hosts.helm.suffixes import repair_ranges
from kubefix.hosts.helm.unread import fragments
from kubefix.hosts.helm.values import overrides_note, plan_values
from kubefix.plan.model import Proposal, unreadable, unreadable_remark
from kubefix.syntax.document import ParseError
from kubefix.workspace.source import Source, Unreadable
from kubefix.workspace.workspace import DISK

_RELEASES = Remark(
    CHART,
    Safety.NOTE,
    "A chart's templates change. Releases that are already installed keep their old manifests in the cluster, "
    "and `helm upgrade` fails on those once the API is gone. Helm 4.0 and 4.1.0 delete an object whose apiVersion "
    "changes, and report success.",
    "Raise `version` in Chart.yaml. With Helm 3, or 4.1.1 or later, upgrade each release before the cluster, or run "
    "`helm mapkubeapis` after it.",
    once=True,
)


def plan_chart(engine: Engine, folder: Path, paths: tuple[Path, ...]) -> Proposal:
    chart = Chart(folder, engine.catalog)
    before = Rendering(engine, chart)
    outcome = Proposal()
    sources: dict[Path, Source] = {}
    files: list[TemplateFile] = []
    addresses: list[Address] = []
    for path in paths:
        try:
            if path.suffix == ".tgz" and not _is_template(chart, path):
                outcome.findings += check_packed(engine, chart, path) if engine.router.is_on(CHART) else []
                continue
            source = sources[path] = DISK.read(path)
            if not _is_template(chart, path) or path.name == "NOTES.txt":
                continue
            if renders_objects(path, source.text):
                files.append(draft_file(engine, source, chart.template(path), chart))
                own = {Address(path, "", number): draft for number, draft in enumerate(files[-1].drafts)}
                before.drafts |= own
                addresses += own
            if "apiVersion" in source.text:
                outcome.findings += findings_in_definitions(engine, source, chart)
                outcome.findings += map(source.finding, fragments(engine, chart, chart.template(path)))
                addresses += before.in_definitions(path)
        except Unreadable as error:
            outcome.add(unreadable(path, str(error)))
        except ParseError as error:
            outcome.findings.append(source.finding(unreadable_remark(str(error), error.position)))
    outcome.add(_settle(before, addresses, sources, files))
    fixes = (finding for finding in outcome.findings if finding.fixed)
    first = next((Path(fix.path) for fix in fixes if _is_template(chart, Path(fix.path))), None)
    if first and engine.router.is_on(CHART):
        outcome.findings.append(sources[first].finding(_RELEASES))
    return outcome


def _settle(
    before: Rendering, addresses: list[Address], sources: dict[Path, Source], files: list[TemplateFile]
) -> Proposal:
    """Edits the templates, and then what must follow them. Each step reads the chart as the last one left it."""
    engine, chart = before.engine, before.chart
    overrides = Overrides(before, addresses, sources)
    overrides.doubt_fixes()
    texts = new_texts(chart, sources, files, overrides.can_follow)
    drafts = [draft for file in files for draft in file.drafts]
    for draft in drafts:
        if draft.is_fixed and draft.changes_body:
            draft.remarks += overrides_note(draft)
    outcome = Proposal([finding for file in files for finding in file.findings()])
    after = before.edited(texts)
    ranges, findings = repair_ranges(after, addresses, sources)
    followed, more = overrides.follow(after)
    outcome.findings += findings + more
    texts |= ranges | followed
    for path, source in sources.items():
        if not _is_template(chart, path):
            others = drafts if path != chart.folder / VALUES_FILE else []
            texts[path], findings = plan_values(engine, source, texts.get(path, source.text), others)
            outcome.findings += findings
        outcome.changes += source.change(texts.get(path, source.text))
    outcome.findings += overrides.left(before.edited(texts))
    return outcome


def _is_template(chart: Chart, path: Path) -> bool:
    return path.resolve().is_relative_to((chart.folder / "templates").resolve())
