"""Turns the decisions on a tree into rewritten documents, and runs the rules that edit fields."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path

from kubefix.engine.engine import Context, Engine, Migration
from kubefix.engine.objects import Visitor, api_of
from kubefix.engine.scope import Role
from kubefix.hosts.kustomize.builds import Builds
from kubefix.hosts.kustomize.decisions import Decisions
from kubefix.hosts.kustomize.field_rules import held_field_rules, new_items_last
from kubefix.hosts.kustomize.gitops import overlays_of
from kubefix.hosts.kustomize.lookup import behaviour
from kubefix.hosts.kustomize.model import Origin, PatchType
from kubefix.hosts.kustomize.read import TreeReader
from kubefix.hosts.kustomize.split import split_entries
from kubefix.plan.documents import Rewrite, rewrite_document, withheld, withhold
from kubefix.syntax.document import Unwritable
from kubefix.tree.nodes import Entry, Mapping, Node, Scalar, Sequence

_MERGES = "patchesStrategicMerge"
_BY_HAND = "Make the change by hand, together with the patches, `images` and replacements that name the old field."


class TreeRewriter:
    def __init__(self, tree: TreeReader, builds: Builds, decisions: Decisions, paths: set[Path]) -> None:
        self._tree, self._decisions = tree, decisions
        self._held = held_field_rules(builds, decisions)
        kustomizations = {each.origin: each for each in tree.kustomizations if not each.gitops}
        self._patches = {ref.body_origin for each in kustomizations.values() for ref in each.refs}
        counting = (
            own for ref, own in builds.by_ref.items() if ref.type in (PatchType.JSON_PATCH, PatchType.REPLACEMENT)
        )
        self._counted = {(each.resource.origin, each.resource.node.start) for own in counting for each in own}
        self.inlined: dict[Origin, list[Path]] = {}  # the patch files that a kustomization's new entries replace
        self.rewrites: dict[Path, list[Rewrite]] = {path: [] for path in sorted(paths)}
        origins = (origin for path in self.rewrites for origin in tree.origins(path))
        for origin in sorted(origins, key=kustomizations.__contains__):  # those may take in the text of patches
            root = decisions.edits.root(origin)
            rewrite = partial(rewrite_document, decisions.engine, origin.document, header=origin.header, root=root)
            if origin in kustomizations:
                result = rewrite(migrate=partial(self._kustomization, origin), find=_whole)
            else:
                result = rewrite(migrate=partial(self._object, origin))
            if result.root is root:  # no new entry was written
                self.inlined.pop(origin, None)
            result.remarks += decisions.remarks[origin]
            self.rewrites[origin.path].append(result)

    def _kustomization(self, origin: Origin, engine: Engine, node: Mapping, context: Context) -> Migration:
        """A kustomization need not say what it is."""
        implied = {
            key: Entry(key, Scalar(value)) for key, value in behaviour()["implied"].items() if not node.entry(key)
        }
        named = node.with_entries((*implied.values(), *node.entries))
        migration, listed = engine.migrate(named, context), node.get(_MERGES)
        if isinstance(listed, Sequence) and not migration.node.get(_MERGES):
            try:
                listed, self.inlined[origin] = split_entries(engine, self._tree, origin, listed, self.rewrites)
            except Unwritable as error:
                return withheld(node, migration, str(error), "Give each document a file, then run kubefix again.")
            migration = engine.migrate(named.with_field(_MERGES, listed), context)
        return replace(migration, node=node if migration.node is named else migration.node.without(*implied))

    def _object(self, origin: Origin, engine: Engine, node: Mapping, context: Context) -> Migration:
        converted, is_patch = self._decisions.objects.get((origin, node.start)), origin in self._patches
        if converted is None:
            is_left = engine.router.route(*api_of(node)) or any(r.is_left for r in self._decisions.remarks[origin])
            if is_patch and is_left:
                return Migration(node)  # it stays with the resource that it patches
            converted, context = Migration(node), replace(context, role=Role.PATCH if is_patch else Role.UNKNOWN)
        elif converted.is_left:
            return replace(converted, node=node)
        elif overlays_of(node):
            converted, context = Migration(node), replace(context, role=Role.OBJECT)
        else:
            context = replace(context, role=Role.OBJECT, converts=False)
        held = self._held.get((origin, node.start), {})
        edited = engine.migrate(node, replace(context, ignored=context.ignored.union(held)))
        wanted = engine.migrate(node, context).remarks if held else ()
        left = (each for fix in wanted if fix.rule in held for each in withhold([fix], held[fix.rule], _BY_HAND))
        result = new_items_last(edited.node) if (origin, node.start) in self._counted else edited.node
        assert isinstance(result, Mapping)
        remarks = tuple(dict.fromkeys((*converted.remarks, *edited.remarks, *left)))
        return replace(converted if converted.route else edited, node=result, remarks=remarks)


def _whole(root: Node, _: object, visit: Visitor) -> Node | None:
    return visit(root, "") if isinstance(root, Mapping) else root
