"""Finds the field rules that would change what a kustomization builds, so that they are held back."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from kubefix.engine.engine import Context, Engine, Migration
from kubefix.engine.scope import Role
from kubefix.findings import OWN_RULES
from kubefix.hosts.kustomize.builds import Builds, Lineage, Variation, built
from kubefix.hosts.kustomize.changes import Changes
from kubefix.hosts.kustomize.follow import swapped
from kubefix.hosts.kustomize.model import Form, Site
from kubefix.hosts.kustomize.patching import PatchFails, first_difference
from kubefix.tree.nodes import Collection, Mapping, Node, Sequence, build, plain

Held = dict[tuple[Site, int], dict[str, str]]  # by where an object starts: the rules, each with the cause
Edit = Callable[[Site, Mapping, Context], Migration]


def held_field_rules(engine: Engine, builds: Builds, changes: Changes, edit: Edit) -> Held:
    """`edit` runs rules on a resource or a patch, unless it may not change."""
    objects: dict[Node, tuple[Site, Role]] = {}
    for node, lineages in builds.by_resource.items():
        objects[node] = lineages[0].resource.site, Role.OBJECT
        for aim in (aim for lineage in lineages for aim in lineage.aims if aim.form is Form.MERGE):
            if aim.body and aim.body_site and not aim.body_site.outer:
                objects[aim.body] = aim.body_site, Role.PATCH

    def run(node: Node, ignored: frozenset[str]) -> Migration:
        (site, role), current = objects[node], swapped(node, changes.swaps)
        assert isinstance(current, Mapping)
        return edit(site, current, Context(role, ignored))

    everything = frozenset((*OWN_RULES, *engine.book.rules))
    others = everything - {rule.id for rule in engine.book.rules.values() if not rule.sources}
    fixes = [(node, remark.rule) for node in objects for remark in run(node, others).remarks if remark.fixed]
    held: Held = defaultdict(dict)
    for rule in dict.fromkeys(rule for _, rule in fixes):
        ignored = everything - {rule}
        edited: dict[Node, Node] = {node: new_items_last(run(node, ignored).node) for node, by in fixes if by == rule}
        count = 0
        while count != len(edited):  # a patch that is held back may be shared
            count = len(edited)
            for node, lineage in ((node, each) for node, lineages in builds.by_resource.items() for each in lineages):
                parts = [each for each in (node, *(aim.body for aim in lineage.aims)) if each and each in edited]
                if parts and (cause := _difference(engine, ignored, lineage, changes, edited)):
                    for part in parts:
                        held[objects[part][0], part.start][rule] = cause
                        edited.pop(part, None)
    return held


def _difference(engine: Engine, ignored: frozenset[str], lineage: Lineage, changes: Changes, edited: Any) -> str:
    """An overlay may keep old fields of its own, so the rule runs on both builds before they are compared."""
    if unread := [path for layer in lineage.layers for path in layer.kustomization.unread]:
        return f"{unread[0].parent.name}/{unread[0].name} may patch it, and cannot be read."
    results = []
    for swaps in (changes.swaps, changes.swaps | edited):
        with suppress(PatchFails):
            variation = Variation(partial(swapped, swaps=swaps), marks_reads=True)
            node = build(built(lineage, plain(variation.body_of(lineage.resource.node)), variation) or {})
            assert isinstance(node, Mapping)
            results.append(_unordered(plain(engine.migrate(node, Context(Role.OBJECT, ignored)).node)))
        if not results:
            return ""  # it does not build today
    if len(results) == 1:
        return f"A JSON patch in {lineage.place} would no longer apply."
    before, after = results
    return "" if before == after else f"In {lineage.place}, {first_difference(after, before)} would differ from today."


def _unordered(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: _unordered(data[key]) for key in sorted(data, key=str)}
    return sorted(map(_unordered, data), key=str) if isinstance(data, list) else data


def new_items_last(node: Node) -> Node:
    """JSON patches and replacements count the items of a list."""
    if not isinstance(node, Collection) or node.parsed is node:
        return node
    entries = [entry.with_value(new_items_last(entry.value)) for entry in node.entries]
    if isinstance(node, Sequence):
        entries.sort(key=lambda entry: not entry.parsed)
    return node.with_entries(entries)
