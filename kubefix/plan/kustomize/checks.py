"""Checks that each kustomization will build the conversion of what it builds today."""

from __future__ import annotations

from typing import Any

from kubefix.catalog.apis import KUBERNETES, parse_release
from kubefix.engine.engine import Engine, Role
from kubefix.plan.kustomize.builds import Builds, Lineage, built
from kubefix.plan.kustomize.families import Family, converted_data
from kubefix.plan.kustomize.follow import swapped
from kubefix.plan.kustomize.model import Form
from kubefix.plan.kustomize.patching import PatchFails, behaviour, first_difference, surplus
from kubefix.tree.nodes import Mapping, Node, Scalar, plain


def check_builds(engine: Engine, builds: Builds, family: Family) -> None:
    """Adds the nulls that overlays need to the family, or else gives it an obstacle."""
    pairs = [
        (lineage, plain(migration.node))
        for node, (_, migration) in family.migrations.items()
        if migration.node is not node
        for lineage in sorted(builds.by_resource[node], key=lambda each: len(each.layers))
    ]
    # Nulls in a shared patch reach other overlays, so all are checked once more.
    for may_add_nulls in (True, False):
        for lineage, converted in pairs if may_add_nulls or family.nulls else ():
            family.obstacle = family.obstacle or _difference(engine, family, lineage, converted, may_add_nulls)
    patches = {follower.aim for follower in family.followers if follower.swaps and follower.aim.form is not Form.FIELDS}
    for node, lineages in builds.by_resource.items() if patches else ():
        for lineage in lineages if node not in family.migrations else ():
            if not patches.isdisjoint(lineage.aims):
                family.obstacle = f"A patch in {lineage.place} also applies to objects that do not convert with it."


def _difference(engine: Engine, family: Family, lineage: Lineage, converted: Any, may_add_nulls: bool) -> str:
    original, kind = plain(lineage.resource.node), lineage.resource.api[1]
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
    swaps = {old: new for follower in family.followers for old, new in follower.swaps.items()}

    def body(node: Node) -> Node:
        patch = swapped(node, swaps)
        return with_nulls(patch, family.nulls[node][1]) if node in family.nulls else patch

    def got() -> Any:
        return built(lineage, converted, body, lambda at: family.new_patches.get((at.kustomization, kind, at.name)))

    try:
        if may_add_nulls and (nulls := surplus(got(), wanted)):
            _place(family, lineage, nulls)
        if got() != wanted:
            return f"In {lineage.place}, {first_difference(got(), wanted)} would differ from what is built today."
    except PatchFails:
        return f"A JSON patch in {lineage.place} would no longer apply."
    return ""


def _place(family: Family, lineage: Lineage, nulls: Any) -> None:
    """Nulls go into the patch that sets their neighbours, or else into a new one."""
    for aim in reversed(lineage.aims):
        if aim.form is Form.MERGE and aim.body and not aim.is_late and _has_parents(plain(aim.body), nulls):
            family.nulls[aim.body] = aim, _union(family.nulls.get(aim.body, (aim, {}))[1], nulls)
            return
    layer = lineage.layers[-1]
    patches = plain(layer.kustomization.root.get("patches")) or []
    if isinstance(patches, list) and all(isinstance(patch, dict) for patch in patches):
        key = layer.kustomization, lineage.resource.api[1], layer.name
        family.new_patches[key] = _union(family.new_patches.get(key, {}), nulls)


def _lists_are_in_doubt(engine: Engine, lineage: Lineage, original: Any, before: Any) -> bool:
    api, release = engine.catalog.api(*lineage.resource.api), parse_release(behaviour()["schemas-of"])
    if api is None or release is None or api.project != KUBERNETES or not api.is_removed(release):
        return False
    other = built(lineage, original, merges_lists=False)
    if other != before and lineage.resource.api[1] in behaviour()["unchecked-pods"]:
        return True
    # If that leaves no valid object, the patches were written for a release that merges.
    if other == before or any(
        not _names(other, user) <= _names(other, used) for user, used in behaviour()["uses"].items()
    ):
        return False
    return converted_data(engine, other, Role.UNKNOWN).remarks == converted_data(engine, other).remarks


def _names(data: Any, key: str) -> set[str]:
    """The names of the items in all lists under this key."""
    if isinstance(data, dict):
        own = (
            {str(item.get("name")) for item in data[key] if isinstance(item, dict)}
            if isinstance(data.get(key), list)
            else set()
        )
        return own | _names(list(data.values()), key)
    return {name for item in data for name in _names(item, key)} if isinstance(data, list) else set()


def with_nulls(node: Node, nulls: Any) -> Node:
    for key, inner in nulls.items():
        assert isinstance(node, Mapping)
        node = node.with_field(key, Scalar(None) if inner is None else with_nulls(node.get(key) or Mapping(), inner))
    return node


def _has_parents(patch: Any, nulls: Any) -> bool:
    return isinstance(patch, dict) and all(
        inner is None or _has_parents(patch.get(k), inner) for k, inner in nulls.items()
    )


def _union(one: Any, other: Any) -> Any:
    return one | {key: _union(one[key], value) if one.get(key) and value else value for key, value in other.items()}
