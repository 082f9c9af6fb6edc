"""Holds a chart's fixes against the other values that a repository gives it: these follow, or a fix is not safe."""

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
from kubefix.hosts.helm.chart import value_at
from kubefix.hosts.helm.document import Draft
from kubefix.hosts.helm.releases import Override, overrides_of
from kubefix.hosts.helm.renderings import Address, Rendering
from kubefix.hosts.helm.values import read_by_rules, with_values
from kubefix.hosts.helm.versions import respelled
from kubefix.plan.causes import with_cause
from kubefix.syntax.document import Unwritable
from kubefix.syntax.template.scopes import ValuePath
from kubefix.tree.nodes import Node, Scalar, plain
from kubefix.tree.paths import first
from kubefix.workspace.source import Source
from kubefix.workspace.workspace import absolute

_NAMES = re.compile(r"(?m)^(?:apiVersion|kind):.*")


class Needs(NamedTuple):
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
    def __init__(self, rendering: Rendering, sources: dict[Path, Source]) -> None:
        self._before = rendering
        self._sources = sources
        self._needs = {each: needs for each in rendering.addresses if (needs := _needs(rendering.draft(each))).keys}
        self._released: dict[tuple[Rendering, str], Rendering] = {}

    def doubt_fixes(self) -> None:
        """Makes each fix unsafe that some values need done in another way."""
        for address in self._needs:
            draft = self._before.draft(address)
            if not draft.is_fixed:
                continue
            names = [
                each.name for each, other in self._drafts(self._before, address) if not self._suits(draft, other, each)
            ]
            if names:
                cause = f"The values in {', '.join(dict.fromkeys(names))} do not follow it."
                draft.make_unsafe(cause, "Change those values with it, and compare what `helm template` gives.")

    def can_follow(self, after: Rendering) -> bool:
        """Whether no values would bring an old apiVersion back into a document that is fixed."""
        after = after.edited(self.follow(after)[0])
        fixed = (address for address in self._needs if self._before.draft(address).is_fixed)
        return not any(
            other.open_remarks and other.versions != after.draft(address).versions
            for address in fixed
            for _, other in self._drafts(after, address)
        )

    def follow(self, after: Rendering) -> tuple[dict[Path, str], list[Finding]]:
        """Gives the chart's own values files the apiVersions that its templates now stand for."""
        texts, findings = {}, []
        for override in self._all if self._needs else ():
            if (path := self._own(override)) is None or (document := after.chart.document(path)) is None:
                continue
            changes = dict(self._changes(after, self._values(after, override)))
            values: dict[ValuePath, Node] = {place: Scalar(new) for place, (new, _) in changes.items()}
            with suppress(Unwritable):
                text = with_values(after.chart.text(path), values, document)
                if changes and self._only_mends(after, after.edited({path: text}), override):
                    texts[path] = text
                    for place, (_, remark) in changes.items():
                        entry = first(document.root, place, lenient=True)
                        remark = replace(remark, position=entry.start if entry else 0)
                        findings.append(self._sources[path].finding(remark, document.start))
        return texts, findings

    def left(self, after: Rendering) -> Iterator[Finding]:
        """A finding for each document that is outdated only with other values."""
        for address in self._needs:
            before = self._before.draft(address)
            strays = [(each.name, other) for each, other in self._drafts(after, address) if other.open_remarks]
            if strays and not after.draft(address).open_remarks and not any(r.is_left for r in before.remarks):
                remark, names = strays[0][1].open_remarks[0], ", ".join(dict.fromkeys(name for name, _ in strays))
                advice = f"Change those values: see `kubefix rules show {remark.rule}`."
                remark = with_cause(remark, f"It is rendered so with the values in {names}.", Safety.MANUAL, advice)
                position = before.variants[0].view.root.start if before.variants else 0
                remark = replace(remark, fixed=False, position=position)
                yield self._sources[address.path].finding(remark, before.explorer.start)

    @cached_property
    def _all(self) -> list[Override]:
        return overrides_of(self._before.engine, self._before.chart)

    @cached_property
    def _given(self) -> dict[Path, Path]:
        return {absolute(path): path for path in self._sources}

    def _own(self, override: Override) -> Path | None:
        """The file's name in this run, if it is one that changes with the chart."""
        return self._given.get(override.path) if override.is_whole_file else None

    def _values(self, rendering: Rendering, override: Override) -> dict[str, Any]:
        path = self._own(override)
        document = rendering.chart.document(path) if path and path in rendering.chart.texts else None
        return plain(document.root) if document else override.values

    def _draft(self, rendering: Rendering, address: Address, values: dict[str, Any]) -> Draft:
        values = self._needs[address].of(values)
        if values and (rendering, repr(values)) not in self._released:
            self._released[rendering, repr(values)] = rendering.released(values)
        return (self._released[rendering, repr(values)] if values else rendering).draft(address)

    def _drafts(self, rendering: Rendering, address: Address) -> Iterator[tuple[Override, Draft]]:
        """A document under each override that bears on it."""
        for override in self._all:
            if self._needs[address].of(values := self._values(rendering, override)):
                yield override, self._draft(rendering, address, values)

    def _suits(self, draft: Draft, other: Draft, override: Override) -> bool:
        """Whether a fix also gives what the rules make of the document under other values."""
        if any(remark.is_left for remark in other.remarks):
            return False
        if any(value_at(override.values, path) for path in other.supplied.values) and not self._own(override):
            return False
        if not draft.changes_body and not other.changes_body:
            return True
        if {api_of(each.root)[0] for each in other.variants} - {api_of(each.root)[0] for each in draft.variants}:
            return False
        return _body_edits(other) <= _body_edits(draft)

    def _changes(self, after: Rendering, values: dict[str, Any]) -> Iterator[tuple[ValuePath, tuple[str, Remark]]]:
        for address, needs in self._needs.items():
            if not needs.of(values) or after.draft(address).open_remarks:
                continue
            other = self._draft(after, address, values)
            old, new = other.versions, after.draft(address).versions
            if len(old) != 1 or len(new) != 1 or old == new or not other.open_remarks:
                continue
            is_converted = other.is_fixed and {api_of(each.root)[0] for each in other.variants} == new
            if not self._before.draft(address).is_fixed and (other.changes_body or not is_converted):
                continue
            (was,), (now,) = old, new
            for place, value in _leaves(needs.of(values)):
                if spelling := respelled(value, was, now):
                    message = f"The value {'.'.join(place)} gives a template {was}, which becomes {now}."
                    remark = replace(other.open_remarks[0], safety=Safety.SAFE, fixed=True, next_step="", subject="")
                    yield place, (spelling, replace(remark, message=message))

    def _only_mends(self, before: Rendering, after: Rendering, override: Override) -> bool:
        """Whether each document that reads the changed values is as it was, or is now up to date."""
        for address in self._needs:
            old, new = (self._draft(each, address, self._values(each, override)) for each in (before, after))
            is_mended = old.open_remarks and not new.open_remarks and new.versions == before.draft(address).versions
            if old.versions != new.versions and not is_mended:
                return False
        return True


def _needs(draft: Draft) -> Needs:
    """By the actions that print or choose the apiVersion and the kind, and those that the rules asked about."""
    explorer, needs = draft.explorer, Needs(set(), set())
    mask, chart = explorer.mask, explorer.sampler.chart
    if not draft.variants or chart is None:
        return needs
    spans = [line.span() for line in _NAMES.finditer(mask.text, explorer.start, explorer.end)]
    spans += ((start, start + 1) for start in explorer.answers if draft.is_fixed)
    actions = [action for span in spans for action in mask.template.actions_in(*span)]
    actions += (each.action for block in filter(explorer.chooses_version, explorer.blocks) for each in block.branches)
    for action in actions:
        chart.evaluator.by_default(mask.template, action)
        needs.keys.update(chart.evaluator.trace.keys if chart.evaluator.trace.values else ())
    if draft.is_fixed or explorer.engine.book.repairs(*api_of(draft.variants[0].root)):
        needs.whole.update(path for _, path in read_by_rules(draft))
    needs.keys.update(*needs.whole)
    return needs


def _body_edits(draft: Draft) -> set[object]:
    text = draft.explorer.mask.template.text
    return {edit for edit in draft.edits if "apiVersion:" not in text[text.rfind("\n", 0, edit.start) + 1 : edit.end]}


def _leaves(values: dict[str, Any], above: ValuePath = ()) -> Iterator[tuple[ValuePath, str]]:
    for key, value in values.items():
        if isinstance(value, dict):
            yield from _leaves(value, (*above, key))
        elif isinstance(value, str):
            yield (*above, key), value
