"""Plans a chart's values files: the values that its templates need changed, and the manifests that they carry."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from kubefix.engine.engine import Engine
from kubefix.findings import CHART, Finding, Remark, Safety, Severity
from kubefix.hosts.helm.chart import Chart
from kubefix.hosts.helm.document import Draft
from kubefix.hosts.helm.nested import map_nested, rewrite_strings
from kubefix.hosts.helm.supplied import changed_samples, only_adds
from kubefix.plan.documents import rewrite_document
from kubefix.plan.model import unreadable_remark
from kubefix.syntax.document import ParseError, Unwritable, verified_text
from kubefix.syntax.template.scopes import ValuePath
from kubefix.syntax.text import Edit, apply_edits
from kubefix.syntax.yaml.document import YamlDocument, read_yaml
from kubefix.tree.nodes import Collection, Mapping, Node, Opaque, Sequence, plain
from kubefix.tree.paths import first
from kubefix.workspace.source import Source


def with_values(text: str, values: dict[ValuePath, Node], document: YamlDocument | None) -> str:
    """Raises `Unwritable`. The nodes of `values` come from `document`, which is in `text`."""
    if not values or document is None:
        return text
    root = document.root
    for path, value in values.items():
        root = _with_value(root, path, value)
    return apply_edits(text, [Edit(document.start, document.start + len(document.text), verified_text(document, root))])


def value_uses(draft: Draft) -> dict[int, ValuePath]:
    """The lists and maps that a document takes whole from the chart's values, by where the expression starts."""
    explorer = draft.explorer
    spans = {(explorer.start + e.start, explorer.start + e.end) for v in draft.variants for e in v.view.expressions}
    paths = {
        start: explorer.sampler.value_path(start, end)
        for start, end in sorted(spans)
        if "toYaml" in explorer.mask.template.text[start:end]
    }
    return {start: path for start, path in paths.items() if path}


def read_by_rules(draft: Draft) -> Iterator[tuple[int, ValuePath]]:
    """Those of `value_uses` that a rule stops at once they are hidden."""
    explorer, uses = draft.explorer, value_uses(draft)
    hidden: dict[int, Node | None] = dict.fromkeys(uses)
    for variant in {id(each): each for each in map(draft.variant_at, uses) if each}.values():
        while hidden and (doubt := explorer.variant(variant.view.choices, hidden).doubt):
            if not isinstance(doubt.node, Opaque) or (start := explorer.start + doubt.node.start) not in hidden:
                break
            del hidden[start]
            yield start, uses[start]


def overrides_note(chart: Chart, draft: Draft) -> list[Remark]:
    """Names a list whose items the rule would convert, since users' own values are out of sight."""
    for start, path in read_by_rules(draft):
        if isinstance(chart.value(path), Sequence):
            message = f"The value {'.'.join(path)} is copied into the converted object as it stands."
            next_step = "Check that the values files of your releases give it in the new shape."
            return [Remark(CHART, Safety.NOTE, message, next_step, start - draft.explorer.start)]
    return []


def _converted_overrides(document: YamlDocument, draft: Draft) -> Iterator[tuple[ValuePath, tuple[Node, Remark]]]:
    """The values of a further values file that a converted template needs in a new shape."""
    is_refused = any(remark.is_left and remark.severity is Severity.REMOVED for remark in draft.remarks)
    if is_refused or any(variant.is_left for variant in draft.variants):
        return
    for start, path in value_uses(draft).items():
        entry, default = first(document.root, path, lenient=True), draft.variant_at(start)
        if entry is None or default is None or not isinstance(entry.value, Collection):
            continue
        variant = draft.explorer.variant(default.view.choices, {start: entry.value})
        fix = next((remark for remark in variant.remarks if remark.fixed), None)
        for before, after in changed_samples(variant):
            if fix and before.sample is entry.value and not only_adds(plain(entry.value), plain(after)):
                message = f"The value {'.'.join(path)} has the shape of an older API than the template that takes it."
                yield path, (after, replace(fix, message=message, position=entry.start, subject=""))


def plan_values(engine: Engine, source: Source, text: str, drafts: list[Draft]) -> tuple[str, list[Finding]]:
    """`text` is the file with what the chart's templates needed. `drafts` are those to hold its values against."""
    current = Source(source.path, source.encoded(text))
    findings, edits = [], []
    try:
        for document in read_yaml(text):
            overrides = dict(each for draft in drafts for each in _converted_overrides(document, draft))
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
        return source.text, [source.finding(unreadable_remark(str(error), error.position))]
    return apply_edits(text, edits), findings


def _with_value(root: Node, path: ValuePath, value: Node) -> Node:
    if not path:
        return value
    inner = root.get(path[0]) if isinstance(root, Mapping) else None
    if inner is None or not isinstance(root, Mapping):
        return root
    return root.with_field(path[0], _with_value(inner, path[1:], value))
