"""Edits the lists and maps in a chart's values files that its templates copy into an object."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from kubefix.findings import CHART, Remark, Safety, Severity
from kubefix.hosts.helm.chart import Chart
from kubefix.hosts.helm.document import DocumentPlan
from kubefix.hosts.helm.values import changed_samples, only_adds
from kubefix.syntax.document import verified_text
from kubefix.syntax.template.scopes import ValuePath
from kubefix.syntax.text import Edit, apply_edits
from kubefix.syntax.yaml.document import YamlDocument
from kubefix.tree.nodes import Collection, Mapping, Node, Opaque, Sequence, plain
from kubefix.tree.paths import first


def with_values(text: str, values: dict[ValuePath, Node], document: YamlDocument | None) -> str:
    """Raises `Unwritable`. The nodes of `values` come from `document`, which is in `text`."""
    if not values or document is None:
        return text
    root = document.root
    for path, value in values.items():
        root = _with_value(root, path, value)
    return apply_edits(text, [Edit(document.start, document.start + len(document.text), verified_text(document, root))])


def value_uses(plan: DocumentPlan) -> dict[int, ValuePath]:
    """The lists and maps that a document takes whole from the chart's values, by where the expression starts."""
    branches = plan.branches
    spans = {(branches.start + e.start, branches.start + e.end) for v in plan.variants for e in v.view.expressions}
    paths = {
        start: branches.defaults.value_path(start, end)
        for start, end in sorted(spans)
        if "toYaml" in branches.mask.template.text[start:end]
    }
    return {start: path for start, path in paths.items() if path}


def read_by_rules(plan: DocumentPlan) -> Iterator[tuple[int, ValuePath]]:
    """Those of `value_uses` that a rule stops at once they are hidden."""
    branches, uses = plan.branches, value_uses(plan)
    hidden: dict[int, Node | None] = dict.fromkeys(uses)
    for variant in {id(each): each for each in map(plan.variant_at, uses) if each}.values():
        while hidden and (doubt := branches.variant(variant.view.choices, hidden).doubt):
            if not isinstance(doubt.node, Opaque) or (start := branches.start + doubt.node.start) not in hidden:
                break
            del hidden[start]
            yield start, uses[start]


def overrides_note(chart: Chart, plan: DocumentPlan) -> list[Remark]:
    """Names a list whose items the rule would convert, since a release may have values that kubefix never sees."""
    for start, path in read_by_rules(plan):
        if isinstance(chart.value(path), Sequence):
            message = f"The value {'.'.join(path)} is copied into the converted object as it stands."
            next_step = "Check that the values files of your releases give it in the new shape."
            return [Remark(CHART, Safety.NOTE, message, next_step, start - plan.branches.start)]
    return []


def reshaped(document: YamlDocument, plan: DocumentPlan) -> Iterator[tuple[ValuePath, Node, Remark]]:
    """The values of a further values file that a converted template needs in a new shape."""
    is_refused = any(remark.is_left and remark.severity is Severity.REMOVED for remark in plan.remarks)
    if is_refused or any(variant.is_left for variant in plan.variants):
        return
    for start, path in value_uses(plan).items():
        entry, default = first(document.root, path, lenient=True), plan.variant_at(start)
        if entry is None or default is None or not isinstance(entry.value, Collection):
            continue
        variant = plan.branches.variant(default.view.choices, {start: entry.value})
        fix = next((remark for remark in variant.remarks if remark.fixed), None)
        for before, after in changed_samples(variant):
            if fix and before.sample is entry.value and not only_adds(plain(entry.value), plain(after)):
                message = f"The value {'.'.join(path)} has the shape of an older API than the template that takes it."
                yield path, after, replace(fix, message=message)


def _with_value(root: Node, path: ValuePath, value: Node) -> Node:
    if not path:
        return value
    inner = root.get(path[0]) if isinstance(root, Mapping) else None
    if inner is None or not isinstance(root, Mapping):
        return root
    return root.with_field(path[0], _with_value(inner, path[1:], value))
