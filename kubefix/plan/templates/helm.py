"""Plans a chart: its templates, and the named templates and values that they share."""

from __future__ import annotations

from pathlib import Path

from kubefix.engine.engine import Engine
from kubefix.findings import CHART, Remark, Safety
from kubefix.plan.model import Outcome, Source, Unreadable, unreadable, unreadable_remark
from kubefix.plan.templates.chart import VALUES_FILE, Chart
from kubefix.plan.templates.files import TemplateFile, draft_file, findings_in_definitions
from kubefix.plan.templates.sharing import new_texts
from kubefix.plan.templates.values import overrides_note, plan_values
from kubefix.plan.unit import Unit
from kubefix.syntax.document import ParseError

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
_PACKED = Remark(
    CHART,
    Safety.NOTE,
    "kubefix does not look inside a packed subchart.",
    "Check it with `helm template CHART | kubefix check -`, and update the dependency if need be.",
)


def plan_chart(engine: Engine, unit: Unit) -> Outcome:
    chart = Chart(unit.details, engine.catalog)
    outcome = Outcome()
    sources: dict[Path, Source] = {}
    files: list[TemplateFile] = []
    for path in unit.files:
        try:
            if path.suffix == ".tgz":
                if engine.router.is_on(CHART):
                    outcome.findings.append(Source(path, b"").finding(_PACKED))
                continue
            source = sources[path] = Source.read(path)
            if _renders_objects(chart, source):
                files.append(draft_file(engine, source, chart.template(path), chart))
            if _is_template(chart, path):
                outcome.findings += findings_in_definitions(engine, source, chart)
        except Unreadable as error:
            outcome.add(unreadable(path, str(error)))
        except ParseError as error:
            outcome.findings.append(source.finding(unreadable_remark(str(error), error.position)))
    texts = new_texts(chart, sources, files)
    drafts = [draft for file in files for draft in file.drafts]
    for draft in drafts:
        if draft.is_fixed and draft.changes_body:
            draft.remarks += overrides_note(draft)
    outcome.findings += (finding for file in files for finding in file.findings())
    for path, source in sources.items():
        if _is_template(chart, path):
            outcome.changes += source.change(texts.get(path, source.text))
        else:
            others = drafts if path != chart.folder / VALUES_FILE else []
            outcome.add(plan_values(engine, source, texts.get(path, source.text), others))
    first = next((file.source for file in files if any(draft.is_fixed for draft in file.drafts)), None)
    if first and engine.router.is_on(CHART):
        outcome.findings.append(first.finding(_RELEASES))
    return outcome


def _is_template(chart: Chart, path: Path) -> bool:
    return path.resolve().is_relative_to((chart.folder / "templates").resolve())


def _renders_objects(chart: Chart, source: Source) -> bool:
    is_helper = source.path.name.startswith("_") or source.path.suffix == ".txt"
    return _is_template(chart, source.path) and not is_helper and "apiVersion" in source.text
