"""Finds the field rules that would change what a kustomization builds, so that they are held back."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from kubefix.engine.engine import Context, Engine, Migration
from kubefix.engine.objects import api_of
from kubefix.engine.scope import Role
from kubefix.hosts.kustomize.builds import Build, Builds
from kubefix.hosts.kustomize.checks import difference, unread
from kubefix.hosts.kustomize.decisions import Decisions
from kubefix.hosts.kustomize.edits import Swaps, swapped
from kubefix.hosts.kustomize.groups import migrated_data
from kubefix.hosts.kustomize.model import Origin, PatchType
from kubefix.hosts.kustomize.simulate import Simulation
from kubefix.tree.nodes import Collection, Mapping, Node, Sequence, plain

HeldRules = dict[tuple[Origin, int], dict[str, str]]  # by where an object starts: the rules, each with the cause


def held_field_rules(builds: Builds, decisions: Decisions) -> HeldRules:
    engine, swaps = decisions.engine, decisions.edits.swaps
    origins = {node: own[0].resource.origin for node, own in builds.by_resource.items()}
    patches = (ref for ref in builds.by_ref if ref.type is PatchType.STRATEGIC_MERGE)
    origins |= {ref.body: ref.body_origin for ref in patches if ref.body and ref.body_origin}

    def edit(node: Node, rules: frozenset[str] | None) -> Migration:
        origin, current = origins[node], swapped(node, swaps)
        assert isinstance(current, Mapping)
        route = engine.router.route(*api_of(current))
        if origin.outer or origin.path not in decisions.given or (route and route.remark.is_left):
            return Migration(current)
        role = Role.OBJECT if node in builds.by_resource else Role.PATCH
        return origin.migrate(engine, current, Context(role, converts=False, field_rules=rules))

    fixes = [(node, remark.rule) for node in origins for remark in edit(node, None).remarks if remark.fixed]
    held: HeldRules = defaultdict(dict)
    for rule in dict.fromkeys(rule for _, rule in fixes):
        edited: Swaps = {node: new_items_last(edit(node, frozenset({rule})).node) for node, by in fixes if by == rule}
        # A patch that is held back may be shared, so this goes on until every build agrees.
        while differences := list(_differences(engine, rule, builds, swaps, edited)):
            for build, cause in differences:
                for part in (build.resource.node, *(ref.body for each in build.chain() for ref in each.refs)):
                    if part and edited.pop(part, None):
                        held[origins[part], part.start][rule] = cause
    return held


def _differences(engine: Engine, rule: str, builds: Builds, swaps: Swaps, edited: Swaps) -> Iterator[tuple[Build, str]]:
    """The first for each resource. An overlay may keep old fields of its own, so the rule runs on both builds."""
    context = Context(Role.OBJECT, converts=False, field_rules=frozenset({rule}))
    before, after = Simulation(swaps, marks_reads=True), Simulation(swaps | edited, marks_reads=True)

    def settled(data: Any) -> Any:
        return _unordered(plain(migrated_data(engine, data, context).node)) if isinstance(data, dict) else data

    for node, own in builds.by_resource.items():
        changing: set[Build | None] = set()
        for build in own:
            if node in edited or build.base in changing or any(ref.body in edited for ref in build.refs):
                changing.add(build)
                is_built = build.is_whole and isinstance(wanted := settled(before.built(build)), dict)
                if causes := unread(build) or (is_built and difference(build, settled(after.built(build)), wanted)):
                    yield build, causes[0]
                    break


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
