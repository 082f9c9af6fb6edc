"""The patches in a Flux or Argo CD object whose path is not in the repository."""

from dataclasses import replace
from pathlib import Path

from kubefix.engine.engine import Context, Engine, Migration
from kubefix.hosts.kustomize.decisions import Decisions
from kubefix.hosts.kustomize.gitops import PATCHES, overlays_of
from kubefix.hosts.kustomize.groups import without_resource
from kubefix.hosts.kustomize.layout import Tree
from kubefix.hosts.kustomize.lookup import nodes
from kubefix.hosts.kustomize.model import Origin
from kubefix.hosts.kustomize.read import TreeReader
from kubefix.syntax.yaml.document import YamlDocument
from kubefix.tree.nodes import Mapping
from kubefix.workspace.workspace import Memory


def migrate_with_patches(document: YamlDocument, engine: Engine, node: Mapping, context: Context) -> Migration:
    overlays = overlays_of(node) if node is document.root else []
    origin, decisions, reader = (
        Origin(Path(), document),
        Decisions(engine, [Path()]),
        TreeReader(Memory({}), Tree([], {})),
    )
    for entry in (entry for each in overlays for entry in nodes(each.settings, *PATCHES)):
        for ref in reader.patches(origin, entry):
            decisions.decide(without_resource(engine, ref))
    patched = decisions.edits.root(origin) if overlays else node
    assert isinstance(patched, Mapping)
    migration = engine.migrate(patched, context)
    return replace(migration, remarks=(*migration.remarks, *decisions.remarks[origin]))
