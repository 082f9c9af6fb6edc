"""Checks a chart's fixes with the other values that a repository gives it. Those change too, or a fix is unsafe."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from kubefix.engine.objects import api_of
from kubefix.findings import Finding, Remark, Safety
from kubefix.hosts.helm.api_version import respelled
from kubefix.hosts.helm.chart import VALUES_FILE, value_at
from kubefix.hosts.helm.copies import copies_in, misfits
from kubefix.hosts.helm.document import DocumentPlan
from kubefix.hosts.helm.releases import Override, overrides_of
from kubefix.hosts.helm.renderings import DocumentRef, Rendering
from kubefix.hosts.helm.values_files import read_by_rules, reshaped, value_uses, with_values
from kubefix.plan.causes import with_cause
from kubefix.syntax.document import Unwritable
from kubefix.syntax.template.scopes import ValuePath
from kubefix.tree.nodes import Node, Scalar
from kubefix.tree.paths import first
from kubefix.workspace.source import Source
from kubefix.workspace.workspace import absolute

_NAMES = re.compile(r"(?m)^(?:apiVersion|kind):.*")


class ValuesRead(NamedTuple):
    """The values that decide what a document's rules do."""

    keys: set[str]
    whole: set[ValuePath]

    def of(self, values: dict[str, Any], above: ValuePath = ()) -> dict[str, Any]:
        kept = {}
        for key, value in values.items():
            if (*above, key) in self.whole or (key in self.keys and not isinstance(value, dict)):
                kept[key] = value
            elif key in self.keys and (inner := self.of(value, (*above, key))):
                kept[key] = inner
        return kept


class Overrides:
    def __init__(self, rendering: Rendering, sources: dict[Path, Source], templates: set[Path]) -> None:
        self._before = rendering
        self._sources = sources
        others = (path for path in sources if path not in templates and path != rendering.chart.folder / VALUES_FILE)
        self._own_files = {absolute(path): path for path in others}
        self._values_read = {each: read for each in rendering.refs if (read := _values_read(rendering.plan(each))).keys}
        self._released: dict[tuple[Rendering, str], Rendering] = {}

    def mark_unsafe(self) -> None:
        """Makes each fix unsafe that some values need done in another way."""
        for ref in self._values_read:
            plan = self._before.plan(ref)
            others = self._plans(self._before, ref) if plan.is_fixed else ()
            if names := [each.name for each, other in others if not self._suits(plan, other, each)]:
                cause = f"The values in {', '.join(dict.fromkeys(names))} do not follow it."
                plan.make_unsafe(cause, "Change those values with it, and compare what `helm template` gives.")

    def can_follow(self, after: Rendering) -> bool:
        """Whether no values would bring an old apiVersion back into a document that is fixed."""
        after = after.edited(self.follow(after)[0])
        fixed = (ref for ref in self._values_read if self._before.plan(ref).is_fixed)
        return not any(
            other.open_remarks and other.versions != after.plan(ref).versions
            for ref in fixed
            for _, other in self._plans(after, ref)
        )

    def follow(self, after: Rendering) -> tuple[dict[Path, str], list[Finding]]:
        """Gives the chart's own values files the apiVersions and the shapes that its templates now stand for."""
        texts, findings = {}, []
        for path in self._own_files.values():
            if (document := after.chart.document(path)) is None:
                continue
            found = [*self._new_versions(after, after.chart.data(path))]
            found += (each for ref in after.refs for each in reshaped(document, self._before.plan(ref)))
            remarks = {place: remark for place, _, remark in found}
            with suppress(Unwritable):
                text = with_values(after.chart.text(path), {place: node for place, node, _ in found}, document)
                if found and self._only_repairs(after, after.edited({path: text}), path):
                    texts[path] = text
                    for place, remark in remarks.items():
                        entry = first(document.root, place, lenient=True)
                        remark = replace(remark, position=entry.start if entry else 0, subject="")
                        findings.append(self._sources[path].finding(remark, document.start))
        return texts, findings

    def left(self, after: Rendering) -> Iterator[Finding]:
        """A finding for each document that is outdated only with other values."""
        for ref in self._before.refs:
            before = self._before.plan(ref)
            if any(remark.is_left for remark in before.remarks):
                continue
            plans = self._plans(after, ref) if ref in self._values_read else ()
            outdated = [(each.name, other.open_remarks[0]) for each, other in plans if other.open_remarks]
            copied = (value_at(self._values(after, e), c.path) for c in copies_in(before) for e in self._all)
            if not outdated and any(copied) and not (plan := after.plan(ref)).open_remarks:
                copies = copies_in(plan)
                outdated = [(e.name, it) for e in self._all for it in misfits(plan, copies, self._values(after, e))]
            if outdated and not after.plan(ref).open_remarks:
                remark, names = outdated[0][1], ", ".join(dict.fromkeys(name for name, _ in outdated))
                advice = f"Change those values: see `kubefix rules show {remark.rule}`."
                remark = with_cause(remark, f"It is rendered so with the values in {names}.", Safety.MANUAL, advice)
                position = before.variants[0].view.root.start if before.variants else 0
                remark = replace(remark, fixed=False, position=position)
                yield self._sources[ref.path].finding(remark, before.branches.start)

    @cached_property
    def _all(self) -> list[Override]:
        return overrides_of(self._before.engine, self._before.chart)

    def _own(self, override: Override) -> Path | None:
        """The file's name in this run, if it is one that changes with the chart."""
        return self._own_files.get(override.path) if override.is_whole_file else None

    def _values(self, rendering: Rendering, override: Override) -> dict[str, Any]:
        path = self._own(override)
        return rendering.chart.data(path) if path and path in rendering.chart.texts else override.values

    def _plan(self, rendering: Rendering, ref: DocumentRef, values: dict[str, Any]) -> DocumentPlan:
        values = self._values_read[ref].of(values)
        if values and (rendering, repr(values)) not in self._released:
            self._released[rendering, repr(values)] = rendering.with_release(values)
        return (self._released[rendering, repr(values)] if values else rendering).plan(ref)

    def _plans(self, rendering: Rendering, ref: DocumentRef) -> Iterator[tuple[Override, DocumentPlan]]:
        """A document under each override that bears on it."""
        for override in self._all:
            if self._values_read[ref].of(values := self._values(rendering, override)):
                yield override, self._plan(rendering, ref, values)

    def _suits(self, plan: DocumentPlan, other: DocumentPlan, override: Override) -> bool:
        """Whether a fix also gives what the rules make of the document under other values."""
        if any(remark.is_left for remark in other.remarks):
            return False
        if any(value_at(override.values, path) for path in other.from_values.values) and not self._own(override):
            return False
        if not plan.changes_body and not other.changes_body:
            return True
        if {api_of(each.root)[0] for each in other.variants} - {api_of(each.root)[0] for each in plan.variants}:
            return False
        return _body_edits(other) <= _body_edits(plan)

    def _new_versions(self, after: Rendering, values: dict[str, Any]) -> Iterator[tuple[ValuePath, Node, Remark]]:
        for ref, read in self._values_read.items():
            if not read.of(values) or after.plan(ref).open_remarks:
                continue
            other = self._plan(after, ref, values)
            old, new = other.versions, after.plan(ref).versions
            if len(old) != 1 or len(new) != 1 or old == new or not other.open_remarks:
                continue
            is_converted = other.is_fixed and {api_of(each.root)[0] for each in other.variants} == new
            if not self._before.plan(ref).is_fixed and (other.changes_body or not is_converted):
                continue
            (was,), (now,) = old, new
            for place, value in _leaves(read.of(values)):
                if spelling := respelled(value, was, now):
                    message = f"The value {'.'.join(place)} gives a template {was}, which becomes {now}."
                    remark = replace(other.open_remarks[0], safety=Safety.SAFE, fixed=True, next_step="")
                    yield place, Scalar(spelling), replace(remark, message=message)

    def _only_repairs(self, before: Rendering, after: Rendering, path: Path) -> bool:
        """Whether each document that reads the changed values is as it was, or is now up to date."""
        for ref in self._values_read:
            old, new = (self._plan(each, ref, each.chart.data(path)) for each in (before, after))
            is_repaired = old.open_remarks and not new.open_remarks and new.versions == before.plan(ref).versions
            if old.versions != new.versions and not is_repaired:
                return False
        return True


def _values_read(plan: DocumentPlan) -> ValuesRead:
    """By the actions that print or choose the apiVersion and the kind, and those that the rules asked about."""
    branches, read = plan.branches, ValuesRead(set(), set())
    mask, chart = branches.mask, branches.defaults.chart
    if not plan.variants or chart is None:
        return read
    spans = [line.span() for line in _NAMES.finditer(mask.text, branches.start, branches.end)]
    spans += ((start, start + 1) for start in branches.answers if plan.is_fixed)
    actions = [action for span in spans for action in mask.template.actions_in(*span)]
    actions += (each.action for block in filter(branches.chooses_version, branches.blocks) for each in block.branches)
    for action in actions:
        chart.evaluator.by_default(mask.template, action)
        read.keys.update(chart.evaluator.trace.keys if chart.evaluator.trace.values else ())
    if plan.is_fixed:  # with its version up to date, a rule does not stop at a value that it cannot read
        is_converted = any(migration.route for migration in plan.variants[0].migrations)
        read.whole.update((dict(read_by_rules(plan)) if is_converted else value_uses(plan)).values())
    read.keys.update(*read.whole)
    return read


def _body_edits(plan: DocumentPlan) -> set[object]:
    text = plan.branches.mask.template.text
    return {edit for edit in plan.edits if "apiVersion:" not in text[text.rfind("\n", 0, edit.start) + 1 : edit.end]}


def _leaves(values: dict[str, Any], above: ValuePath = ()) -> Iterator[tuple[ValuePath, str]]:
    for key, value in values.items():
        if isinstance(value, dict):
            yield from _leaves(value, (*above, key))
        elif isinstance(value, str):
            yield (*above, key), value
