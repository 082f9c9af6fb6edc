"""Kustomize patches that another tool's object carries, as Flux's do. What they aim at is never in sight."""

from dataclasses import replace
from pathlib import Path

from kubefix.catalog.apis import group_of
from kubefix.engine.engine import Context, Engine, Migration
from kubefix.plan.kustomize.changes import Changes
from kubefix.plan.kustomize.families import stray
from kubefix.plan.kustomize.layout import nodes
from kubefix.plan.kustomize.model import Site
from kubefix.plan.kustomize.patching import behaviour
from kubefix.plan.kustomize.read import Reader
from kubefix.plan.kustomize.verdicts import Verdicts
from kubefix.syntax.yaml.document import YamlDocument
from kubefix.tree.nodes import Mapping, text_at


def migrate_carrier(document: YamlDocument, engine: Engine, node: Mapping, context: Context) -> Migration:
    """Migrates an object after the patches in it."""
    name = f"{text_at(node, 'kind')}.{group_of(text_at(node, 'apiVersion') or '')}"
    paths = behaviour()["carriers"].get(name, ()) if node is document.root else ()
    site, verdicts = Site(Path(), document), Verdicts()
    for entry in nodes(node, *paths):
        for aim in Reader({}).patch(site, entry):
            family = stray(engine, aim)
            verdicts.decide(engine, family, Changes.of(family))
    patched = verdicts.changes.root(site) if paths else node
    assert isinstance(patched, Mapping)
    migration = engine.migrate(patched, context)
    return replace(migration, remarks=(*migration.remarks, *verdicts.remarks[site]))
