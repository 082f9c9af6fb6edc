"""Checks that each kustomization will build the conversion of what it builds today."""

from __future__ import annotations

from typing import Any

from kubefix.catalog.apis import KUBERNETES, parse_release
from kubefix.engine.engine import Engine
from kubefix.engine.scope import Role
from kubefix.hosts.kustomize.builds import Builds, Layer, Lineage, Variation, built
from kubefix.hosts.kustomize.families import Family, converted_data
from kubefix.hosts.kustomize.follow import swapped
from kubefix.hosts.kustomize.model import Form
from kubefix.hosts.kustomize.patching import PatchFails, behaviour, first_difference, surplus, values_under
from kubefix.tree.nodes import Mapping, Node, Scalar, plain


def check_builds(engine: Engine, builds: Builds, family: Family) -> None:
    """Adds the nulls that overlays need to the family, or else gives it an obstacle."""
    pairs = [
        (lineage, plain(migration.node))
        for node, (_, migration) in family.migrations.items()
        if migration.node is not node
        for lineage in sorted(builds.by_resource[node], key=lambda each: len(each.layers))
    ]
    for lineage, converted in pairs:
        family.obstacle = family.obstacle or _difference(engine, family, lineage, converted, may_add_nulls=True)
        family.obstacle = family.obstacle or _new_references(builds, lineage)
    if family.nulls:  # those in a shared patch reach other overlays
        for lineage, converted in pairs:
            family.obstacle = family.obstacle or _difference(engine, family, lineage, converted, may_add_nulls=False)
    if others := _also_patched(builds, family):
        family.obstacle = f"A patch in {others[-1].place} also applies to objects that do not convert with it."


def _new_references(builds: Builds, lineage: Lineage) -> str:
    """Kustomize may start to give the object's new name to others of the same build."""
    field = behaviour()["follow-renames"].get(lineage.resource.kind)
    if not field:
        return ""
    for other in builds.of(lineage.layers[-1].kustomization):
        if _strings(plain(other.resource.node), field) & (lineage.names - {lineage.name}):
            return f"In {lineage.place}, a {field} would start to follow its new name. Write that name there first."
    return ""


def _strings(data: Any, key: str) -> set[str]:
    """All those under this key, at any depth."""
    return {each for each in values_under(data, key) if isinstance(each, str)}


def _also_patched(builds: Builds, family: Family) -> list[Lineage]:
    """The objects outside a family that one of its changing patches applies to."""
    patches = {follower.aim for follower in family.followers if follower.swaps and follower.aim.form.is_patch}
    if not patches:
        return []
    others = (lineages for node, lineages in builds.by_resource.items() if node not in family.migrations)
    return [lineage for lineages in others for lineage in lineages if not patches.isdisjoint(lineage.aims)]


def _difference(engine: Engine, family: Family, lineage: Lineage, converted: Any, may_add_nulls: bool) -> str:
    """Why a build would not be the conversion of today's. Empty if it would."""
    original = plain(lineage.resource.node)
    if unread := [path for layer in lineage.layers for path in layer.kustomization.unread]:
        return f"{unread[0].parent.name}/{unread[0].name} may aim at it, and cannot be read."
    if lineage.dormant(converted["apiVersion"], converted["kind"]):
        return f"A patch in {lineage.place} names the new API, so Kustomize skips it today, and would then apply it."
    try:
        before = built(lineage, original)
    except PatchFails:
        return ""  # it does not build today
    if before is None or before == original:
        return ""
    if _lists_are_in_doubt(engine, lineage, original, before):
        return (
            f"Recent Kustomize has no schema for the old API, so the patches in {lineage.place} replace whole lists, "
            "which it will merge for the new one. Add `- $patch: replace` to those lists to keep that."
        )
    result = converted_data(engine, before)
    if result.is_left:
        cause = next(remark for remark in result.remarks if not remark.fixed)
        return f"As {lineage.place} builds it: {cause.message}"
    wanted = plain(result.node)
    try:
        after = _built_after(family, lineage, converted)
        if may_add_nulls and (nulls := surplus(after, wanted)):
            _place(family, lineage, nulls)
            after = _built_after(family, lineage, converted)
    except PatchFails:
        return f"A JSON patch in {lineage.place} would no longer apply."
    if after != wanted:
        return f"In {lineage.place}, {first_difference(after, wanted)} would differ from what is built today."
    return ""


def _built_after(family: Family, lineage: Lineage, converted: Any) -> Any:
    """What the kustomization builds once the family's patches have changed."""
    swaps = {old: new for follower in family.followers for old, new in follower.swaps.items()}

    def body_of(body: Node) -> Node:
        patch = swapped(body, swaps)
        return with_nulls(patch, family.nulls[body][1]) if body in family.nulls else patch

    def new_patch(layer: Layer) -> Any:
        return family.new_patches.get((layer.kustomization, lineage.resource.kind, layer.name))

    return built(lineage, converted, Variation(body_of, new_patch))


def _place(family: Family, lineage: Lineage, nulls: Any) -> None:
    """Nulls go into the patch that sets their neighbours, or else into a new one."""
    for aim in reversed(lineage.aims):
        if aim.form is Form.MERGE and aim.body and not aim.is_late and _has_parents(plain(aim.body), nulls):
            family.nulls[aim.body] = aim, _union(family.nulls.get(aim.body, (aim, {}))[1], nulls)
            return
    layer = lineage.layers[-1]
    if layer.kustomization.carrier:
        return
    patches = plain(layer.kustomization.root.get("patches")) or []
    if isinstance(patches, list) and all(isinstance(patch, dict) for patch in patches):
        key = layer.kustomization, lineage.resource.kind, layer.name
        family.new_patches[key] = _union(family.new_patches.get(key, {}), nulls)


def _lists_are_in_doubt(engine: Engine, lineage: Lineage, original: Any, before: Any) -> bool:
    api, release = engine.catalog.api(*lineage.resource.api), parse_release(behaviour()["schemas-of"])
    if api is None or release is None or api.project != KUBERNETES or not api.is_removed(release):
        return False
    other = built(lineage, original, Variation(merges_lists=False))
    if other == before:
        return False
    if lineage.resource.kind in behaviour()["unchecked-pods"]:
        return True
    # If that leaves no valid object, the patches were written for a release that merges.
    if any(_names(other, user) - _names(other, used) for user, used in behaviour()["uses"].items()):
        return False
    return converted_data(engine, other, Role.UNKNOWN).remarks == converted_data(engine, other).remarks


def _names(data: Any, key: str) -> set[str]:
    """The names of the items in all lists under this key."""
    lists = (each for each in values_under(data, key) if isinstance(each, list))
    return {str(item.get("name")) for items in lists for item in items if isinstance(item, dict)}


def with_nulls(node: Node, nulls: Any) -> Node:
    for key, inner in nulls.items():
        assert isinstance(node, Mapping)
        node = node.with_field(key, Scalar(None) if inner is None else with_nulls(node.get(key) or Mapping(), inner))
    return node


def _has_parents(patch: Any, nulls: Any) -> bool:
    if not isinstance(patch, dict):
        return False
    return all(inner is None or _has_parents(patch.get(key), inner) for key, inner in nulls.items())


def _union(one: Any, other: Any) -> Any:
    return one | {key: _union(one[key], value) if one.get(key) and value else value for key, value in other.items()}
