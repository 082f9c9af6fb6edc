"""Gathers families: the objects of a tree that are tied together by what aims at them."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from kubefix.catalog.apis import group_of
from kubefix.engine.engine import Context, Engine, Migration
from kubefix.engine.routes import Route
from kubefix.engine.scope import Role
from kubefix.findings import OVERLAYS, Remark, Safety
from kubefix.hosts.kustomize.builds import Builds, Lineage, built, stages
from kubefix.hosts.kustomize.fields import labellings
from kubefix.hosts.kustomize.follow import Stuck, Swaps, follow
from kubefix.hosts.kustomize.model import Aim, Kustomization, Resource, Site
from kubefix.hosts.kustomize.patching import PatchFails
from kubefix.plan.causes import with_cause
from kubefix.tree.nodes import Entry, Mapping, Node, Sequence, build, plain, text_at
from kubefix.tree.paths import Uncertain, first, put, remove

Migrate = Callable[[Site, Mapping, Context], Migration]
_OTHER_SOURCE = Remark(
    OVERLAYS,
    Safety.UNSAFE,
    "A Flux or Argo CD patch is for a path that this repository has, but its source may be another.",
    "Check that the source holds these files, and gets their change together with the patch's.",
)


@dataclass
class Follower:
    aim: Aim
    swaps: Swaps
    remarks: list[Remark]  # the first says what changes


@dataclass(eq=False)
class Family:
    migrations: dict[Node, tuple[Resource, Migration]] = field(default_factory=dict)
    followers: list[Follower] = field(default_factory=list)
    # Nulls that keep a base's new fields out of an overlay: for one of its patches, or for a new one.
    nulls: dict[Node, tuple[Aim, Any]] = field(default_factory=dict)
    new_patches: dict[tuple[Kustomization, str, str], Any] = field(default_factory=dict)  # by kind and name
    warnings: list[tuple[Aim, Remark]] = field(default_factory=list)  # that hold nothing back
    obstacle: str = ""


def conversions_only(engine: Engine) -> Context:
    """Rules that edit fields tie no files together, so they run afterwards."""
    return Context(Role.OBJECT, frozenset(rule.id for rule in engine.book.rules.values() if not rule.sources))


def converted_data(engine: Engine, data: Any, role: Role = Role.OBJECT) -> Migration:
    node = build(data)
    assert isinstance(node, Mapping)
    return engine.migrate(node, replace(conversions_only(engine), role=role))


def find_families(engine: Engine, builds: Builds, migrate: Migrate) -> list[Family]:
    homes: dict[Node, Family] = {}  # by resource, and by each node that follows one
    met: set[Aim] = set()
    for node, lineages in builds.by_resource.items():
        met.update(aim for lineage in lineages for aim in lineage.aims)
        migration = _convert(engine, builds, lineages[0].resource, migrate)
        family = Family({node: (lineages[0].resource, migration)})
        route = migration.route
        if route and route.rule and (route.destination or route.sets_aside):
            _attach(engine, family, route, lineages)
        _report_renames(engine, family, lineages)
        for tie in (node, *_ties(family)):
            family = _joined(homes, tie, family)
    unmet = [aim for each in builds.kustomizations for aim in each.aims if aim not in met]
    for aim in unmet:
        family = stray(engine, aim)
        if family.followers and builds.passes_by(aim):
            family = _dormant(family)
        if (family.followers or family.warnings) and homes.keys().isdisjoint(_ties(family)):
            homes.update(dict.fromkeys([aim.selector, *_ties(family)], family))
    return list(dict.fromkeys(homes.values()))


def stray(engine: Engine, aim: Aim) -> Family:
    """The family of an aim whose object is out of sight, as in a remote base."""
    family = Family()
    group, version = aim.api
    kind = aim.kind or text_at(aim.body, "kind") or ""
    routes = engine.router.routes_for(kind, group, version) if group or version else []
    # Without a version, it is stale only if its whole group is.
    if routes and (version or group_of(routes[0].destination) != group):
        _follow(engine, family, aim, routes[0], None)
        message = f"kubefix does not see the {kind} that this aims at, which must be on {routes[0].destination} too."
        for follower in family.followers:
            follower.remarks.append(Remark(OVERLAYS, Safety.UNSAFE, message, "Check that it is."))
    return family


def _dormant(family: Family) -> Family:
    """To repair a patch that does nothing today would change what is built."""
    aim, headline = family.followers[0].aim, family.followers[0].remarks[0]
    message = "This patch's target names an old API that its object is not on, so Kustomize skips it."
    advice = "Remove it. If it is meant to apply, give its target the object's API, and check its paths."
    return Family(warnings=[(aim, replace(headline, safety=Safety.MANUAL, message=message, next_step=advice))])


def _convert(engine: Engine, builds: Builds, resource: Resource, migrate: Migrate) -> Migration:
    """Fields that the object's own kustomization fills with labels count as set."""
    node: Node = resource.node
    filled = []
    for labelling in labellings(plain(resource.owner.root), *resource.api):
        path = tuple(labelling.keys)
        with suppress(TypeError, Uncertain):
            if labelling.creates and first(node, path) is None:
                node = put(node, path, Entry(None, build({"label": "label"})))
                filled.append(path)
    assert isinstance(node, Mapping)
    migration = migrate(resource.site, node, conversions_only(engine))
    if migration.route is None and migration.remarks and _is_finished_by_overlays(engine, builds, resource):
        return Migration(resource.node)
    if migration.node is node:
        return replace(migration, node=resource.node)
    node = migration.node
    for path in filled:
        node = remove(node, path, lenient=True)
    assert isinstance(node, Mapping)
    return replace(migration, node=node)


def _is_finished_by_overlays(engine: Engine, builds: Builds, resource: Resource) -> bool:
    """A base may look half-migrated only because every overlay supplies what it lacks."""
    try:
        results = [built(lineage, plain(resource.node)) for lineage in builds.final(resource)]
    except PatchFails:
        return False
    return bool(results) and not any(data and converted_data(engine, data).remarks for data in results)


def _attach(engine: Engine, family: Family, route: Route, lineages: list[Lineage]) -> None:
    seen: set[Aim] = set()
    for lineage in lineages:
        original = plain(lineage.resource.node)
        samples: dict[Aim | None, Any] = {}
        with suppress(PatchFails):
            samples.update(stages(lineage, original))
        for aim in lineage.aims:
            if aim in seen:
                continue
            seen.add(aim)
            if not route.sets_aside:
                _follow(engine, family, aim, route, samples.get(aim, original))
            elif aim.kind == lineage.resource.kind:
                family.followers.append(Follower(aim, {}, []))
    layers = (layer for lineage in lineages for layer in lineage.layers if not layer.kustomization.is_certain)
    doubtful = {aim for layer in layers for aim in layer.aims}
    for follower in family.followers:
        if follower.swaps and follower.aim in doubtful:
            follower.remarks.append(_OTHER_SOURCE)


def _report_renames(engine: Engine, family: Family, lineages: list[Lineage]) -> None:
    """A JSON patch can put an object that is current back on an old API."""
    advice = "Remove that operation, and write out in a patch the old defaults that you still want."
    for aim in dict.fromkeys(aim for lineage in lineages for aim in lineage.aims):
        for api_version in _api_versions_set(aim):
            if route := engine.router.route(api_version, lineages[0].resource.kind):
                family.warnings.append((aim, with_cause(route.remark, "This patch sets it.", Safety.MANUAL, advice)))


def _api_versions_set(aim: Aim) -> list[str]:
    operations = [entry.value for entry in aim.body.entries] if isinstance(aim.body, Sequence) else []
    return [text_at(each, "value") or "" for each in operations if text_at(each, "path") == "/apiVersion"]


def _follow(engine: Engine, family: Family, aim: Aim, route: Route, sample: Any) -> None:
    message = f"This aims at an object that becomes {route.kind} in {route.destination}."
    headline = replace(route.remark, rule=OVERLAYS, message=message)
    try:
        swaps, remarks = follow(engine, aim, route, sample, conversions_only(engine))
    except Stuck as error:
        family.obstacle = f"What aims at the {route.kind} in {aim.selector_site.path.name} cannot follow it: {error}."
        family.followers.append(Follower(aim, {}, [headline]))
        return
    if swaps or any(remark.safety is Safety.UNSAFE for remark in remarks):
        family.followers.append(Follower(aim, swaps, [headline, *(r for r in remarks if r.safety is not Safety.SAFE)]))


def _ties(family: Family) -> list[Node]:
    return [old for follower in family.followers for old in follower.swaps or [follower.aim.selector]]


def _joined(homes: dict[Node, Family], tie: Node, family: Family) -> Family:
    other = homes.setdefault(tie, family)
    if other is not family:
        other.migrations |= family.migrations
        known = {follower.aim for follower in other.followers}
        other.followers += [follower for follower in family.followers if follower.aim not in known]
        other.obstacle = other.obstacle or family.obstacle
        homes.update({key: other for key, home in homes.items() if home is family})
    return other
