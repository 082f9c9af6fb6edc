"""Turns the verdicts on a tree into rewritten documents, and runs the rules that edit fields."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path

from kubefix.engine.engine import Context, Engine, Migration
from kubefix.engine.objects import Visitor, api_of, map_objects
from kubefix.engine.scope import Role
from kubefix.findings import OWN_RULES
from kubefix.hosts.kustomize.builds import Builds
from kubefix.hosts.kustomize.carriers import carried_by
from kubefix.hosts.kustomize.field_rules import Held, new_items_last
from kubefix.hosts.kustomize.model import Form, Site
from kubefix.hosts.kustomize.patching import behaviour
from kubefix.hosts.kustomize.split import Splitter
from kubefix.hosts.kustomize.verdicts import Verdicts
from kubefix.plan.documents import Rewrite, rewrite_document, withhold
from kubefix.rulebook.model import Holder
from kubefix.syntax.yaml.document import YamlDocument
from kubefix.tree.nodes import Entry, Mapping, Node, Scalar

_TOGETHER = "Make the change by hand, together with the patches, `images` and replacements that name the old field."


class Output:
    def __init__(self, engine: Engine, builds: Builds, verdicts: Verdicts, held: Held, splitter: Splitter) -> None:
        self._held = held
        self._splitter = splitter
        self._engine = engine
        self._verdicts = verdicts
        self._fields_only = frozenset((*OWN_RULES, *(rule.id for rule in engine.book.rules.values() if rule.sources)))
        self._kustomizations = {each.site for each in builds.kustomizations if not each.carrier}
        self._patches = {aim.body_site for each in builds.kustomizations if not each.carrier for aim in each.aims}
        self._indexed = {
            (lineage.resource.site, node.start)
            for node, lineages in builds.by_resource.items()
            for lineage in lineages
            if any(aim.form in (Form.OPERATIONS, Form.REFERENCE) for aim in lineage.aims)
        }

    def rewrites(self, path: Path, documents: list[YamlDocument]) -> list[Rewrite]:
        rewrites = []
        for document in documents:
            if document.is_empty:
                continue
            site = Site(path, document)
            root = self._verdicts.changes.root(site)
            is_kustomization = site in self._kustomizations
            rewrite = rewrite_document(
                self._engine,
                document,
                migrate=partial(self._migrate, site),
                root=root,
                find=_whole if is_kustomization else map_objects,
            )
            if rewrite.root is root:  # the new entries could not be written
                self._splitter.inlined.pop(site, None)
            rewrite.remarks += self._verdicts.remarks[site]
            rewrites.append(rewrite)
        return rewrites

    def _migrate(self, site: Site, engine: Engine, node: Mapping, context: Context) -> Migration:
        if site in self._kustomizations:
            migrate = partial(_migrate_kustomization, engine, context=context)
            return self._splitter.migrate(site, node, migrate, self.rewrites)
        held = self._held.get((site, node.start), {})
        result = self._migrate_object(site, engine, node, replace(context, ignored=context.ignored.union(held)))
        wanted = self._migrate_object(site, engine, node, context).remarks if held else ()
        left = (each for r in wanted if r.rule in held for each in withhold([r], held[r.rule], _TOGETHER))
        return replace(result, remarks=(*result.remarks, *left))

    def _migrate_object(self, site: Site, engine: Engine, node: Mapping, context: Context) -> Migration:
        converted = self._verdicts.objects.get((site, node.start))
        if converted is None:
            is_patch = site in self._patches
            is_old = engine.router.route(*api_of(node))
            if is_patch and (is_old or any(remark.is_left for remark in self._verdicts.remarks[site])):
                return Migration(node)  # it stays with the object that it patches
            return engine.migrate(node, replace(context, role=Role.PATCH if is_patch else Role.UNKNOWN))
        if converted.is_left:
            return replace(converted, node=node)
        if carried_by(node):
            return engine.migrate(node, replace(context, role=Role.OBJECT))
        edited = engine.migrate(node, replace(context, role=Role.OBJECT, ignored=context.ignored | self._fields_only))
        result = new_items_last(edited.node) if (site, node.start) in self._indexed else edited.node
        assert isinstance(result, Mapping)
        return Migration(result, tuple(dict.fromkeys((*converted.remarks, *edited.remarks))), converted.route)


def _whole(root: Node, _: tuple[Holder, ...], visit: Visitor) -> Node | None:
    return visit(root, "") if isinstance(root, Mapping) else root


def _migrate_kustomization(engine: Engine, node: Mapping, context: Context) -> Migration:
    """A kustomization need not say what it is."""
    implied = {key: Entry(key, Scalar(value)) for key, value in behaviour()["implied"].items() if not node.entry(key)}
    named = node.with_entries((*implied.values(), *node.entries))
    migration = engine.migrate(named, context)
    return replace(migration, node=node if migration.node is named else migration.node.without(*implied))
