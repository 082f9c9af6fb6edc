"""Plans a chart's values files: the values that its templates need changed, and the manifests that they carry."""

from __future__ import annotations

from dataclasses import replace

from kubefix.engine.engine import Engine
from kubefix.findings import CHART, Remark, Safety, Severity
from kubefix.plan.documents import rewrite_document
from kubefix.plan.model import Outcome, Source, unreadable_remark
from kubefix.plan.templates.document import Draft
from kubefix.plan.templates.nested import map_nested, rewrite_strings
from kubefix.plan.templates.supplied import changed_samples, with_value
from kubefix.syntax.document import ParseError, Unwritable, verified_text
from kubefix.syntax.template.scopes import ValuePath
from kubefix.syntax.text import Edit, apply_edits
from kubefix.syntax.yaml.document import YamlDocument, read_yaml
from kubefix.tree.nodes import Node, Sequence
from kubefix.tree.paths import first


def with_values(text: str, values: dict[ValuePath, Node], document: YamlDocument | None) -> str:
    """Raises `Unwritable`. The nodes of `values` come from `document`, which is in `text`."""
    if not values or document is None:
        return text
    root = document.root
    for path, value in values.items():
        root = with_value(root, path, value)
    return apply_edits(text, [Edit(document.start, document.start + len(document.text), verified_text(document, root))])


def value_uses(draft: Draft) -> dict[int, ValuePath]:
    """The lists that a document takes whole from the chart's values, by where the expression starts."""
    explorer = draft.explorer
    spans = {(explorer.start + e.start, explorer.start + e.end) for v in draft.variants for e in v.view.expressions}
    paths = {
        start: explorer.sampler.value_path(start, end)
        for start, end in sorted(spans)
        if "toYaml" in explorer.mask.template.text[start:end]
    }
    return {start: path for start, path in paths.items() if path}


def overrides_note(draft: Draft) -> list[Remark]:
    """Names the lists whose items the rule would convert, since users' own values are out of sight."""
    explorer = draft.explorer
    for start, path in value_uses(draft).items() if explorer.engine.router.is_on(CHART) else ():
        variant = next((v for v in draft.variants if explorer.mask.template.reaches(start, v.view.choices)), None)
        is_list = explorer.sampler.chart and isinstance(explorer.sampler.chart.value(path), Sequence)
        if (
            variant
            and is_list
            and any(m.doubt for m in explorer.variant(variant.view.choices, {start: None}).migrations)
        ):
            message = f"The value {'.'.join(path)} is copied into the converted object as it stands."
            next_step = "Check that the values files of your releases give it in the new shape."
            return [Remark(CHART, Safety.NOTE, message, next_step, start - explorer.start)]
    return []


def converted_overrides(document: YamlDocument, drafts: list[Draft]) -> dict[ValuePath, tuple[Node, Remark]]:
    """The values of a further values file that the chart's converted templates need in a new shape."""
    found = {}
    for draft in drafts:
        explorer = draft.explorer
        is_left = any(variant.is_left for variant in draft.variants) or any(
            r.is_left and r.severity is Severity.REMOVED for r in draft.remarks
        )
        for start, path in value_uses(draft).items() if not is_left else ():
            entry = first(document.root, path, lenient=True)
            choices = next(
                (v.view.choices for v in draft.variants if explorer.mask.template.reaches(start, v.view.choices)), None
            )
            if entry is None or choices is None or not isinstance(entry.value, Sequence):
                continue
            variant = explorer.variant(choices, {start: entry.value})
            for before, after in changed_samples(variant):
                fixes = [remark for migration in variant.migrations for remark in migration.remarks if remark.fixed]
                if before.sample is entry.value and fixes:
                    message = (
                        f"The value {'.'.join(path)} has the shape of an older API than the template that takes it."
                    )
                    found[path] = after, replace(fixes[0], message=message, position=entry.start, subject="")
    return found


def plan_values(engine: Engine, source: Source, text: str, drafts: list[Draft]) -> Outcome:
    """`text` is the file with what the chart's templates needed. `drafts` are those to hold its values against."""
    current = Source(source.path, source.encoding.encode(text))
    findings, edits = [], []
    try:
        for document in read_yaml(text):
            overrides = converted_overrides(document, drafts)
            remarks = [remark for _, remark in overrides.values()]
            start, end = document.start, document.start + len(document.text)
            try:
                changed = with_values(text, {path: node for path, (node, _) in overrides.items()}, document)
                document = YamlDocument(changed[start : end + len(changed) - len(text)], start, text)
            except Unwritable:
                remarks = [
                    replace(remark, fixed=False, safety=Safety.MANUAL, next_step="Convert it by hand.")
                    for remark in remarks
                ]
            root, in_strings = rewrite_strings(engine, document)
            remarks += in_strings
            rewrite = rewrite_document(engine, document, root=root, find=map_nested)
            findings += [current.finding(remark, start) for remark in remarks] + rewrite.findings(current)
            edits.append(Edit(start, end, rewrite.text))
    except ParseError as error:
        return Outcome([source.finding(unreadable_remark(str(error), error.position))])
    return Outcome(findings, source.change(apply_edits(text, edits)))
