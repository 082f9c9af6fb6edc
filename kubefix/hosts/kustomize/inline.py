"""Kustomize patches that another tool's object carries, as Flux's do, for a path that is out of sight."""

from dataclasses import replace
from pathlib import Path

from kubefix.engine.engine import Context, Engine, Migration
from kubefix.hosts.kustomize.carriers import PATCHES, carried_by, nodes
from kubefix.hosts.kustomize.changes import Changes
from kubefix.hosts.kustomize.families import stray
from kubefix.hosts.kustomize.model import Site
from kubefix.hosts.kustomize.read import Reader
from kubefix.hosts.kustomize.verdicts import Verdicts
from kubefix.syntax.yaml.document import YamlDocument
from kubefix.tree.nodes import Mapping


def migrate_carrier(document: YamlDocument, engine: Engine, node: Mapping, context: Context) -> Migration:
    """Migrates an object after the patches in it."""
    carriers = carried_by(node) if node is document.root else []
    site, verdicts = Site(Path(), document), Verdicts()
    for entry in (entry for each in carriers for entry in nodes(each.settings, *PATCHES)):
        for aim in Reader({}).patch(site, entry):
            family = stray(engine, aim)
            verdicts.decide(engine, family, Changes.of(family))
    patched = verdicts.changes.root(site) if carriers else node
    assert isinstance(patched, Mapping)
    migration = engine.migrate(patched, context)
    return replace(migration, remarks=(*migration.remarks, *verdicts.remarks[site]))
