"""Plans a chart: its templates, and the named templates and values that they share."""

from __future__ import annotations

from pathlib import Path

from kubefix.engine.engine import Engine
from kubefix.findings import CHART, Remark, Safety
from kubefix.plan.model import Outcome, Source, Unreadable, unreadable, unreadable_remark
from kubefix.plan.templates.chart import VALUES_FILE, Chart
from kubefix.plan.templates.document import Draft, edited, reads_as
from kubefix.plan.templates.files import TemplateFile, draft_file
from kubefix.plan.templates.samples import Sampler
from kubefix.plan.templates.values import overrides_note, plan_values, with_values
from kubefix.plan.templates.variants import Explorer
from kubefix.plan.templates.versions import Definitions, add_definitions, changes_body, computed, other_branches
from kubefix.plan.unit import Unit
from kubefix.syntax.document import ParseError, Unwritable
from kubefix.syntax.template.masks import Mask
from kubefix.syntax.template.scopes import ValuePath
from kubefix.syntax.text import Edit
from kubefix.syntax.yaml.document import document_spans
from kubefix.tree.nodes import Node, text_at

_RELEASES = Remark(
    CHART,
    Safety.NOTE,
    "A chart's templates change. Releases that are already installed keep their old manifests in the cluster, "
    "and `helm upgrade` fails on those once the API is gone.",
    "Raise `version` in Chart.yaml, and upgrade each release before the cluster, or run `helm mapkubeapis` after it.",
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
                outcome.findings += [Source(path, b"").finding(_PACKED)] * engine.router.is_on(CHART)
                continue
            source = sources[path] = Source.read(path)
            if (
                _is_template(chart, path)
                and not path.name.startswith("_")
                and path.suffix != ".txt"
                and "apiVersion" in source.text
            ):
                files.append(draft_file(engine, source, chart.template(path), chart))
        except Unreadable as error:
            outcome.add(unreadable(path, str(error)))
        except ParseError as error:
            outcome.findings.append(source.finding(unreadable_remark(str(error), error.position)))
    texts = _settle(chart, sources, files)
    drafts = [draft for file in files for draft in file.drafts]
    for draft in drafts:
        draft.remarks += overrides_note(draft) if draft.is_fixed and changes_body(draft) else []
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


def _settle(chart: Chart, sources: dict[Path, Source], files: list[TemplateFile]) -> dict[Path, str]:
    """The new texts. A computed apiVersion changes where it is defined if that suits all its users."""
    values = _agreed_values(chart, sources, [draft for file in files for draft in file.drafts])
    definitions = Definitions()
    literals: list[tuple[Draft, Edit]] = []
    for file in files:
        for draft in (draft for draft in file.drafts if draft.is_fixed):
            draft.edits += other_branches(draft)
            if (version := computed(draft)) and (version.old != version.new or changes_body(draft)):
                add_definitions(chart, file.source.path, draft, version, definitions)
                if version.old != version.new:
                    literals.append((draft, Edit(version.start, version.end, version.new)))

    def texts(shared: Definitions) -> dict[Path, str]:
        edits = {path: list(each) for path, each in shared.edits.items() if each}
        for file in files:
            edits[file.source.path] = file.edits + edits.get(file.source.path, [])
        result = {path: edited(chart.text(path), each) for path, each in edits.items()}
        if values or shared.values:
            path = chart.folder / VALUES_FILE
            result[path] = with_values(chart.text(path), values | shared.values, chart.document(path))
        return result

    try:
        shared = texts(definitions)
        is_trivial = not literals and not any(definitions.edits.values())
        if is_trivial or (
            shared.keys() <= sources.keys() and _still_holds(Chart(chart.folder, chart.catalog, shared), files)
        ):
            return shared
    except (Unwritable, ParseError):
        pass
    for draft, literal in literals:
        draft.edits.append(literal)
    return texts(Definitions())


def _agreed_values(chart: Chart, sources: dict[Path, Source], drafts: list[Draft]) -> dict[ValuePath, Node]:
    """The changes to values.yaml that documents need. Those that cannot have theirs give up."""
    path = chart.folder / VALUES_FILE
    values: dict[ValuePath, Node] = {}
    for draft in (draft for draft in drafts if draft.supplied.values):
        names = ", ".join(".".join(each) for each in draft.supplied.values)
        try:
            if path not in sources:
                raise Unwritable(f"{names} must change too, and {path.as_posix()} is not among the paths")
            with_values(chart.text(path), values | draft.supplied.values, chart.document(path))
            draft.make_unsafe(
                f"{names} in {VALUES_FILE} changes with it.", "Change the values files of your releases likewise."
            )
            values |= draft.supplied.values
        except Unwritable as error:
            draft.give_up(str(error))
    return values


def _still_holds(chart: Chart, files: list[TemplateFile]) -> bool:
    """Whether the new chart gives each computed apiVersion its new value, and its document the same branches."""
    for file in files:
        sampler = Sampler(Mask(chart.template(file.source.path), chart.evaluator), chart)
        for draft, (start, end) in zip(file.drafts, document_spans(sampler.mask.text), strict=False):
            version = computed(draft)
            if version is None:
                continue
            explorer = Explorer(draft.explorer.engine, sampler, start, end, draft.explorer.context)
            old, settled = draft.explorer.settled(), explorer.settled()
            variant = next(v for v in draft.variants if text_at(v.view.root, "apiVersion"))
            choices = {**variant.view.choices, **draft.supplied.choices, **{key: settled.get(key, True) for key in old}}
            root = explorer.variant(choices).view.root
            expected = variant.root if draft.is_fixed else variant.view.root
            is_rewritten = file.source.text[version.start : version.end] not in sampler.mask.template.text
            if text_at(root, "apiVersion") != version.new or not (
                is_rewritten or reads_as(sampler.mask, start, end, choices, expected)
            ):
                return False
    return True
