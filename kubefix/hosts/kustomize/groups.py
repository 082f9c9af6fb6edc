"""Groups resources that share a patch, so that they convert together."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from kubefix.catalog.apis import group_of
from kubefix.engine.engine import Context, Engine, Migration
from kubefix.engine.objects import api_of
from kubefix.engine.routes import Route
from kubefix.engine.scope import Role
from kubefix.findings import OVERLAYS, Remark, Safety
from kubefix.hosts.kustomize.builds import Build, Builds
from kubefix.hosts.kustomize.edits import Edits, NewPatches
from kubefix.hosts.kustomize.follow import CannotFollow, new_body, new_target
from kubefix.hosts.kustomize.gitops import overlays_of
from kubefix.hosts.kustomize.lookup import nodes, shown
from kubefix.hosts.kustomize.model import ListedResource, PatchRef, PatchType
from kubefix.hosts.kustomize.patches import PatchFails
from kubefix.hosts.kustomize.simulate import Simulation
from kubefix.hosts.kustomize.transformers import labellings
from kubefix.plan.causes import with_cause
from kubefix.tree.nodes import Entry, Mapping, Node, build, plain, text_at
from kubefix.tree.paths import Uncertain, first, put, remove

CONVERSION = Context(Role.OBJECT, field_rules=frozenset())  # field rules tie no files together, and run afterwards
_OTHER_SOURCE = Remark(
    OVERLAYS,
    Safety.UNSAFE,
    "A Flux or Argo CD patch is for a path that this repository has, but its source may be another.",
    "Check that the source holds these files, and gets their change together with the patch's.",
)


@dataclass(eq=False)
class PatchGroup:
    migrations: dict[ListedResource, Migration] = field(default_factory=dict)
    refs: dict[PatchRef, list[Remark]] = field(default_factory=dict)  # those that follow, with their fix and notes
    edits: Edits = field(default_factory=Edits)
    new_patches: NewPatches = field(default_factory=dict)
    risks: list[Remark] = field(default_factory=list)
    warnings: list[tuple[PatchRef, Remark]] = field(default_factory=list)  # that hold nothing back
    obstacle: str = ""

    @property
    def ties(self) -> list[Node]:
        """Two groups that share one of these are one."""
        return [*(each.node for each in self.migrations), *self.edits.swaps, *(ref.target for ref in self.refs)]

    def follow(self, engine: Engine, ref: PatchRef, route: Route, sample: Any, risks: list[Remark]) -> None:
        """`sample` is the resource's data as the patch meets it. The `risks` hold if the patch changes."""
        message = f"This refers to an object that becomes {route.kind} in {route.destination}."
        fix = replace(route.remark, rule=OVERLAYS, message=message, fixed=True)
        try:
            (body, remarks), target = new_body(engine, ref, route, sample), new_target(engine, ref, route, sample)
        except CannotFollow as error:
            self.obstacle = f"{shown(ref.origin.path)} refers to the {route.kind}, and cannot follow it: {error}."
            self.refs[ref] = [fix]
            return
        own_risks = [remark for remark in remarks if remark.safety is Safety.UNSAFE]
        if body or target or own_risks:
            self.edits.replace(ref.body_origin or ref.origin, body)
            self.edits.replace(ref.origin, target)
            for risk in own_risks + risks:
                fix = with_cause(fix, risk.message, Safety.UNSAFE, risk.next_step)
                self.risks.append(risk)
            self.refs[ref] = [fix, *(remark for remark in remarks if remark.safety is Safety.NOTE)]

    def absorb(self, other: PatchGroup) -> None:
        self.migrations |= other.migrations
        self.refs = other.refs | self.refs
        self.edits.add(other.edits)
        self.risks += other.risks
        self.warnings += other.warnings
        self.obstacle = self.obstacle or other.obstacle


def migrated_data(engine: Engine, data: Any, context: Context = CONVERSION) -> Migration:
    node = build(data)
    assert isinstance(node, Mapping)
    return engine.migrate(node, context)


def find_groups(engine: Engine, builds: Builds) -> list[PatchGroup]:
    groups: dict[Node, PatchGroup] = {}  # by each of its ties
    for own in builds.by_resource.values():
        group = _group_of(engine, builds, own)
        known = dict.fromkeys(groups[tie] for tie in group.ties if tie in groups)
        home, *others = [*known, group]
        groups |= {tie: home for each in others or [home] for tie in each.ties}
        for other in others:
            home.absorb(other)
    for owner, ref in ((each, ref) for each in builds.kustomizations for ref in each.refs if ref not in builds.by_ref):
        group = without_resource(engine, ref)
        near = builds.by_kustomization[owner] if group.refs and ref.body and ref.target is not ref.body else ()
        if any(ref.matches(None, api_of(each.resource.node)[1], each.names) for each in near):
            # To repair a patch that does nothing today would change what is built.
            message = "This patch's target names an old API that its object is not on, so Kustomize skips it."
            advice = "Remove it. If it is meant to apply, give its target the object's API, and check its paths."
            warning = replace(group.refs[ref][0], safety=Safety.MANUAL, message=message, next_step=advice, fixed=False)
            group = PatchGroup(warnings=[(ref, warning)])
        if (group.refs or group.warnings) and groups.keys().isdisjoint(group.ties):
            groups |= dict.fromkeys([ref.target, *group.ties], group)
    return list(dict.fromkeys(groups.values()))


def without_resource(engine: Engine, ref: PatchRef) -> PatchGroup:
    """The group of a patch whose resource kubefix cannot read, as in a remote base."""
    group, (api_group, version) = PatchGroup(), ref.api
    kind = ref.kind or text_at(ref.body, "kind") or ""
    routes = engine.router.routes_for(kind, api_group, version) if api_group or version else []
    # Without a version, it is stale only if its whole API group is.
    if routes and (version or group_of(routes[0].destination) != api_group):
        message = f"kubefix does not see the {kind} that this is for, which must be on {routes[0].destination} too."
        group.follow(engine, ref, routes[0], None, [Remark(OVERLAYS, Safety.UNSAFE, message, "Check that it is.")])
    return group


def _group_of(engine: Engine, builds: Builds, own: list[Build]) -> PatchGroup:
    resource, kind, today = own[0].resource, api_of(own[0].resource.node)[1], Simulation()
    migration = _convert(engine, resource)
    if migration.route is None and migration.remarks:
        # A base may look half-migrated only because every overlay supplies what it lacks.
        results = [today.built(each) for each in builds.final(resource.node)]
        if results and not any(isinstance(r, PatchFails) or (r and migrated_data(engine, r).remarks) for r in results):
            migration = Migration(resource.node)
    group, route = PatchGroup({resource: migration}), migration.route
    if not overlays_of(resource.node):  # those convert last, since that may turn their patches into strings
        group.edits.replace(resource.origin, {resource.node: migration.node})
    first_builds = {ref: each for each in reversed(own) for ref in each.refs}
    for ref, each in first_builds.items():
        if route and route.sets_aside and ref.kind == kind:
            group.refs[ref] = []
        elif route and route.rule and route.destination:
            today.built(each)
            risks = [] if each.kustomization.is_certain else [_OTHER_SOURCE]
            group.follow(engine, ref, route, today.inputs.get(ref) or plain(resource.node), risks)
        # A JSON patch can put a resource that is current back on an old API.
        for operation in nodes(ref.body, "[]") if ref.body and ref.type is PatchType.JSON_PATCH else ():
            is_version = text_at(operation, "path") == "/apiVersion"
            if is_version and (old := engine.router.route(text_at(operation, "value") or "", kind)):
                advice = "Remove that operation, and write out in a patch the old defaults that you still want."
                group.warnings.append((ref, with_cause(old.remark, "This patch sets it.", Safety.MANUAL, advice)))
    return group


def _convert(engine: Engine, resource: ListedResource) -> Migration:
    """Fields that the resource's own kustomization fills with labels count as set."""
    node: Node = resource.node
    filled = []
    for labelling in labellings(plain(resource.owner.root), *api_of(node)):
        path = tuple(labelling.keys)
        with suppress(TypeError, Uncertain):
            if labelling.creates and first(node, path) is None:
                node = put(node, path, Entry(None, build({"label": "label"})))
                filled.append(path)
    assert isinstance(node, Mapping)
    migration = resource.origin.migrate(engine, node, CONVERSION)
    node = resource.node if migration.node is node else migration.node
    for path in filled:
        node = remove(node, path, lenient=True)
    assert isinstance(node, Mapping)
    return replace(migration, node=node)
