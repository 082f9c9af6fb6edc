"""Changes an apiVersion that a chart computes, where it is defined."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from kubefix.catalog.apis import version_of
from kubefix.engine.objects import api_of
from kubefix.hosts.helm.chart import Chart
from kubefix.hosts.helm.document import Draft
from kubefix.syntax.template.actions import Does
from kubefix.syntax.template.scopes import ValuePath
from kubefix.syntax.text import Edit
from kubefix.tree.nodes import Mapping, Node, Opaque, Scalar, text_at

# A name that is tested for is not one that is printed.
_TESTED = re.compile(r"(\bHas|\beq|\bne|\bcontains)\b[^{}]*$")


@dataclass
class Definitions:
    edits: dict[Path, set[Edit]] = field(default_factory=lambda: defaultdict(set))
    values: dict[ValuePath, Node] = field(default_factory=dict)


@dataclass(frozen=True)
class Computed:
    """A document's apiVersion, if an expression prints it."""

    start: int
    end: int
    old: str
    new: str


def computed(draft: Draft) -> Computed | None:
    for variant in draft.variants:
        node = variant.view.root.get("apiVersion") if isinstance(variant.view.root, Mapping) else None
        if isinstance(node, Opaque) and (old := text_at(node)):
            new = text_at(variant.root, "apiVersion") if draft.is_fixed else None
            return Computed(variant.view.start + node.start, variant.view.start + node.end, old, new or old)
    return None


def _stale_names(draft: Draft) -> tuple[set[str], str]:
    """The apiVersions that no branch may print any more, and the one that replaces them.

    Once the body has changed, the branches for older clusters no longer fit it either.
    """
    book = draft.explorer.engine.book
    variant = next((each for each in draft.variants if each.migrations), draft.variants[0])
    old = text_at(variant.view.root, "apiVersion") or ""
    new, kind = api_of(variant.root)
    rules = book.conversions(old, kind) + book.repairs(new, kind)
    converted = {remark.rule for remark in draft.remarks if remark.fixed}
    older = {source for rule in rules if rule.id in converted and draft.changes_body for source in rule.sources}
    return (older | {old}) - {new}, new


def other_branches(draft: Draft) -> list[Edit]:
    """Edits to the apiVersion lines that the target does not reach."""
    explorer = draft.explorer
    names, new = _stale_names(draft)
    text = explorer.mask.template.text
    blocks = [block for block in explorer.blocks if explorer.chooses_version(block)]
    edits = {edit for block in blocks for edit in _renames(text, block.start, block.end, names, new)}
    return [edit for edit in sorted(edits) if not any(own.start <= edit.start < own.end for own in draft.edits)]


def add_definitions(chart: Chart, path: Path, draft: Draft, version: Computed, into: Definitions) -> None:
    """Finds the literals and values behind an expression. Whether that was all is checked by evaluating it again."""
    mask = draft.explorer.mask
    names, new = _stale_names(draft)
    text = mask.template.text
    spans = [(version.start, version.end)]
    if "$" in text[version.start : version.end]:  # then any assignment may feed it
        spans += ((a.start, a.end) for a in mask.template.actions if a.does is Does.NOTHING and a.code.startswith("$"))
    new_values = {version.old: new, version_of(version.old): version_of(new)}
    for start, end in spans:
        into.edits[path].update(_renames(text, start, end, names, new))
    for hole in mask.holes_in(version.start, version.end):
        mask.printed(hole)
        trace = chart.evaluator.trace
        for name in trace.definitions:
            template, block = chart.evaluator.definitions[name]
            if home := chart.path_of(template):
                into.edits[home].update(_renames(template.text, block.start, block.end, names, new))
        for value_path in trace.paths:
            value = new_values.get(text_at(chart.value(value_path)) or "")
            if value and version.old != new:
                into.values[value_path] = Scalar(value)


def _renames(text: str, start: int, end: int, names: set[str], new: str) -> Iterator[Edit]:
    for match in re.compile(r"[\w./-]*\w").finditer(text, start, end):
        if match[0] in names and not _TESTED.search(text, max(start, match.start() - 200), match.start()):
            yield Edit(match.start(), match.end(), new)
