"""Checks that each kustomization will build the conversion of what it builds today."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from kubefix.catalog.apis import KUBERNETES, parse_release
from kubefix.engine.engine import Engine
from kubefix.engine.objects import api_of
from kubefix.engine.scope import Role
from kubefix.hosts.kustomize.builds import Build, Builds
from kubefix.hosts.kustomize.groups import CONVERSION, PatchGroup, migrated_data
from kubefix.hosts.kustomize.lookup import behaviour, shown, values_under
from kubefix.hosts.kustomize.model import PatchType
from kubefix.hosts.kustomize.patches import PatchFails
from kubefix.hosts.kustomize.simulate import Simulation
from kubefix.tree.nodes import Mapping, Node, Scalar, plain


def obstacles(engine: Engine, builds: Builds, group: PatchGroup) -> Iterator[str]:
    """Why the group cannot convert. On the way it gains the nulls that keep a base's new fields out of overlays."""
    members = {resource.node for resource in group.migrations}
    for each in (each for ref in group.refs if ref.body for each in builds.by_ref.get(ref, ())):
        if each.resource.node not in members:
            yield f"A patch in {each.kustomization} also applies to objects that do not convert with it."
    converted: dict[Node, Node] = {r.node: each.node for r, each in group.migrations.items() if each.node is not r.node}
    today, replacing = Simulation(), Simulation(merges_lists=False)
    after = Simulation(group.edits.swaps | converted, group.new_patches)
    wanted: dict[Build, Any] = {}
    for build in (each for node in converted for each in builds.by_resource[node]):
        owner, before = build.kustomization, today.built(build)
        yield from unread(build)
        new_api = api_of(converted[build.resource.node])
        if any(ref.body and ref not in build.refs and ref.matches(*new_api, build.names) for ref in owner.refs):
            yield f"A patch in {owner} names the new API, so Kustomize skips it today, and would then apply it."
        # Kustomize may start to give the resource's new name to others of the same build.
        if field := behaviour()["follow-renames"].get(new_api[1]):
            users = [plain(each.resource.node) for each in builds.by_kustomization[owner]]
            if (build.names - {build.name}).intersection(map(str, values_under(users, field))):
                yield f"In {owner}, a {field} would start to follow its new name. Write that name there first."
        if not build.is_whole or not isinstance(before, dict) or before == plain(build.resource.node):
            continue  # it does not build today, or builds the resource as it is written
        if _lists_are_in_doubt(engine, before, replacing.built(build)):
            yield (
                f"Recent Kustomize has no schema for the old API, so the patches in {owner} replace whole lists, "
                "which it will merge for the new one. Add `- $patch: replace` to those lists to keep that."
            )
        result = migrated_data(engine, before)
        yield from (f"As {owner} builds it: {remark.message}" for remark in result.remarks if remark.is_left)
        wanted[build] = plain(result.node)
        if nulls := _surplus(after.built(build), wanted[build]):
            _add_nulls(group, after, build, nulls)
    for build, data in wanted.items():  # last, since the nulls in a shared patch reach other overlays
        yield from difference(build, after.built(build), data)


def unread(build: Build) -> list[str]:
    return [f"{shown(path)} may patch it, and cannot be read." for path in build.kustomization.unread]


def difference(build: Build, got: Any, wanted: Any) -> list[str]:
    if isinstance(got, PatchFails):
        return [f"A JSON patch in {build.kustomization} would no longer apply."]
    keys = []
    while got != wanted and isinstance(got, dict) and isinstance(wanted, dict):
        keys.append(next(key for key in {**wanted, **got} if got.get(key, ...) != wanted.get(key, ...)))
        got, wanted = got.get(keys[-1], ...), wanted.get(keys[-1], ...)
    return [f"In {build.kustomization}, {'.'.join(keys)} would differ from what is built today."] * (got != wanted)


def _surplus(got: Any, wanted: Any) -> Any:
    """A merge patch of nulls for the fields that only `got` has."""
    if not isinstance(got, dict) or not isinstance(wanted, dict):
        return {}
    patches = {key: _surplus(value, wanted[key]) if key in wanted else None for key, value in got.items()}
    return {key: patch for key, patch in patches.items() if patch != {}}


def _add_nulls(group: PatchGroup, after: Simulation, build: Build, nulls: Any) -> None:
    """They go into the patch that sets their neighbours, or else into a new one."""
    after.results.clear()
    for ref in (ref for each in build.chain() for ref in reversed(each.refs) if not ref.is_late):
        if (
            ref.type is PatchType.STRATEGIC_MERGE
            and ref.body
            and ref.body_origin
            and _has_parents(plain(ref.body), nulls)
        ):
            after.swaps[ref.body] = _with_nulls(after.swaps.get(ref.body, ref.body), nulls)
            group.edits.replace(ref.body_origin, {ref.body: after.swaps[ref.body]})
            return
    owner = build.kustomization
    patches = plain(owner.root.get("patches")) or []
    if not owner.gitops and isinstance(patches, list) and all(isinstance(patch, dict) for patch in patches):
        key = owner, api_of(build.resource.node)[1], build.old_name
        group.new_patches[key] = _with_nulls(group.new_patches.get(key), nulls)


def _with_nulls(node: Node | None, nulls: Any) -> Node:
    result = node if isinstance(node, Mapping) else Mapping()
    for key, inner in nulls.items():
        result = result.with_field(key, Scalar(None) if inner is None else _with_nulls(result.get(key), inner))
    return result


def _has_parents(patch: Any, nulls: Any) -> bool:
    return isinstance(patch, dict) and all(n is None or _has_parents(patch.get(key), n) for key, n in nulls.items())


def _lists_are_in_doubt(engine: Engine, merging: Any, replacing: Any) -> bool:
    """The two are what a Kustomize builds that has the old API's schema, and one that lacks it."""
    api = engine.catalog.api(str(merging.get("apiVersion")), str(merging.get("kind")))
    release = parse_release(behaviour()["schemas-of"])
    if not (api and release and api.project == KUBERNETES and api.is_removed(release)):
        return False
    if replacing == merging or not isinstance(replacing, dict) or api.kind in behaviour()["unchecked-pods"]:
        return bool(replacing != merging)
    # If that leaves no valid object, the patches were written for a release that merges.
    if any(_names(replacing, user) - _names(replacing, used) for user, used in behaviour()["uses"].items()):
        return False
    as_found = migrated_data(engine, replacing, replace(CONVERSION, role=Role.UNKNOWN))
    return as_found.remarks == migrated_data(engine, replacing).remarks


def _names(data: Any, key: str) -> set[str]:
    """The names of the items in all lists under this key."""
    lists = (each for each in values_under(data, key) if isinstance(each, list))
    return {str(item.get("name")) for items in lists for item in items if isinstance(item, dict)}
