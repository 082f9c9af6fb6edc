"""Kustomizations with their resources and patches, and the Flux and Argo CD objects that patch them."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from kubefix.engine.engine import Engine
from kubefix.hosts.kustomize.layout import Tree, layout_of
from kubefix.plan.model import Host, Proposal, Unit
from kubefix.workspace.workspace import Workspace, absolute


def _claim(workspace: Workspace, files: list[Path]) -> Iterator[Unit]:
    trees = layout_of(workspace).trees()
    given = {absolute(path): path for path in files} if trees else {}
    for tree in trees:
        yield Unit(tuple(given[path] for path in tree.files if path in given), partial(_propose, tree))


def _propose(tree: Tree, engine: Engine, workspace: Workspace, files: tuple[Path, ...]) -> Proposal:
    from kubefix.hosts.kustomize.tree import plan_tree

    return plan_tree(engine, workspace, tree, files)


HOST = Host("kustomize", _claim)
