"""Changes an apiVersion that a chart computes, where it is defined."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from kubefix.catalog.apis import version_of
from kubefix.engine.objects import api_of
from kubefix.hosts.helm.chart import Chart
from kubefix.hosts.helm.document import DocumentPlan
from kubefix.syntax.template.origins import Code, origins
from kubefix.syntax.template.scopes import ValuePath
from kubefix.syntax.text import Edit
from kubefix.tree.nodes import Mapping, Node, Opaque, Scalar, text_at

# A name that is tested for is not one that is printed.
_TESTED = re.compile(r"(\bHas|\beq|\bne|\bcontains)\b[^{}]*$")


@dataclass(frozen=True)
class ComputedVersion:
    """A document's apiVersion, if an expression prints it."""

    start: int
    end: int
    old: str
    new: str


def computed(plan: DocumentPlan) -> ComputedVersion | None:
    for variant in plan.variants:
        node = variant.view.root.get("apiVersion") if isinstance(variant.view.root, Mapping) else None
        if isinstance(node, Opaque) and (old := text_at(node)):
            new = text_at(variant.root, "apiVersion") if plan.is_fixed else None
            return ComputedVersion(variant.view.start + node.start, variant.view.start + node.end, old, new or old)
    return None


def other_branches(plan: DocumentPlan) -> list[Edit]:
    """Edits to the apiVersion lines that the target does not reach."""
    branches = plan.branches
    blocks = filter(branches.chooses_version, branches.blocks)
    edits = {edit for block in blocks for edit in _renames(plan, Code(branches.mask.template, block.start, block.end))}
    return [edit for edit in sorted(edits) if not any(own.start <= edit.start < own.end for own in plan.edits)]


def helper_edits(chart: Chart, plan: DocumentPlan, version: ComputedVersion) -> Iterator[tuple[Path, Edit]]:
    """To the literals behind an expression. Whether that was all is checked by evaluating it again."""
    for code in origins(Code(plan.branches.mask.template, version.start, version.end), chart.definitions):
        yield from ((code.template.path, edit) for edit in _renames(plan, code))


def value_edits(chart: Chart, plan: DocumentPlan, version: ComputedVersion) -> Iterator[tuple[ValuePath, Node]]:
    for output in plan.branches.mask.outputs_in(version.start, version.end):
        plan.branches.mask.printed(output.part)
        for path in chart.evaluator.trace.paths:
            if value := respelled(text_at(chart.value(path)), version.old, version.new):
                yield path, Scalar(value)


def respelled(value: object, old: str, new: str) -> str | None:
    """A value may give a whole apiVersion, or only the part after the group."""
    return {old: new, version_of(old): version_of(new)}.get(str(value))


def _renames(plan: DocumentPlan, code: Code) -> Iterator[Edit]:
    """Once the body has changed, the branches for older clusters no longer fit it either."""
    book, (template, start, end) = plan.branches.engine.book, code
    variant = next((each for each in plan.variants if each.migrations), plan.variants[0])
    (old, _), (new, kind) = api_of(variant.view.root), api_of(variant.root)
    applied = {remark.rule for remark in plan.remarks if remark.fixed} if plan.changes_body else set()
    rules = (rule for rule in book.conversions(old, kind) + book.repairs(new, kind) if rule.id in applied)
    stale = {old, *(source for rule in rules for source in rule.sources)} - {new}
    for match in re.compile(r"[\w./-]*\w").finditer(template.text, start, end):
        if match[0] in stale and not _TESTED.search(template.text, max(start, match.start() - 200), match.start()):
            yield Edit(match.start(), match.end(), new)
