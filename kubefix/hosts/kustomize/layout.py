"""Finds the kustomizations around some files, and the files that belong together through them."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from kubefix.hosts.kustomize.carriers import GitOps, Place, Reach, nodes
from kubefix.hosts.kustomize.rendered import PostRenderer, post_renderer
from kubefix.syntax.document import ParseError
from kubefix.syntax.yaml.document import read_yaml
from kubefix.tree.nodes import Node, text_at
from kubefix.workspace.ignores import git_root
from kubefix.workspace.source import Unreadable
from kubefix.workspace.walk import find_files
from kubefix.workspace.workspace import DISK, Workspace, absolute

NAMES = ("kustomization.yaml", "kustomization.yml", "Kustomization")
RESOURCES = ("resources[]", "bases[]", "components[]")
ALTERATIONS = (
    *("patchesStrategicMerge[]", "patches[]", "patches[].path", "patchesJson6902[].path", "replacements[].path"),
    *("configurations[]", "transformers[]"),
)
DATA = ("*Generator[].files[]", "*Generator[].envs[]", "*Generator[].env")
_FILES = (*ALTERATIONS, *DATA)


def resolve(folder: Path, name: str | None) -> Path | None:
    """The file that a kustomization means by a name: for a folder, its kustomization. None if it is not local."""
    if not name or "\n" in name or "\0" in name:
        return None
    files = (folder / name, *(folder / name / each for each in NAMES))
    return next((absolute(file) for file in files if os.path.isfile(file)), None)  # noqa: PTH113 - never raises


def strings(root: Node, *paths: str) -> Iterator[str]:
    return filter(None, map(text_at, nodes(root, *paths)))


class Tree(NamedTuple):
    files: list[Path]  # absolute. They may reach beyond the given ones.
    overlays: dict[Place, Overlay]  # by where a carrier's settings are


class Overlay(NamedTuple):
    """What a carrier's settings apply to."""

    builds: list[list[Path]]  # for each folder, its manifests and kustomizations, and then the components
    is_certain: bool


class Layout:
    """What uses the given files, in all of their repository."""

    def __init__(self, files: list[Path]) -> None:
        self._given = files
        top = _top({os.path.dirname(path) for path in files}, files)  # noqa: PTH120 - much faster on a large tree
        self._around = find_files([top], ()).files if top else files
        common = top or (absolute(os.path.commonpath([absolute(path).parent for path in files])) if files else Path())
        self._reaches = list(GitOps(self._around, common).reaches())

    def post_renderers(self, chart: Path) -> list[PostRenderer]:
        reaches = (each for each in self._reaches if each.carrier.is_for_chart and absolute(chart) in each.folders)
        return [post_renderer(each.place[0], each.carrier.settings) for each in reaches]

    def trees(self) -> list[Tree]:
        """Those that hold at least one of the given files."""
        pending = [absolute(path) for path in (*self._given, *self._around) if path.name in NAMES]
        overlays = {each.place: self._overlay(each) for each in self._reaches if not each.carrier.is_for_chart}
        groups: dict[Path, set[Path]] = {}

        def join(members: set[Path]) -> None:
            pending.extend(member for member in members if member.name in NAMES)
            known = {id(groups[member]): groups[member] for member in members if member in groups}
            largest, *others = sorted([*known.values(), members], key=len, reverse=True)
            added = set().union(*others, members)
            largest |= added
            groups.update(dict.fromkeys(added, largest))

        for (path, _), overlay in overlays.items():
            join({path}.union(*overlay.builds))
        read: set[Path] = set()
        while pending:
            if (path := pending.pop()) not in read:
                read.add(path)
                join({path, *_referenced(path)})
        given = set(map(absolute, self._given)) if groups else set()
        distinct = (group for group in {id(each): each for each in groups.values()}.values() if group & given)
        trees = [Tree(sorted(group), {at: o for at, o in overlays.items() if at[0] in group}) for group in distinct]
        return sorted(trees, key=lambda tree: tree.files)

    def _overlay(self, reach: Reach) -> Overlay:
        builds = []
        for folder in reach.folders:
            components = (resolve(folder, name) for name in strings(reach.carrier.settings, "components[]"))
            builds.append([*_built_from(folder), *filter(partial(DISK.reaches, folder), filter(None, components))])
        return Overlay(builds, reach.is_certain)


@lru_cache(maxsize=1)  # Helm's host asks too
def layout_of(workspace: Workspace) -> Layout:
    return Layout(workspace.found.files)


def _built_from(folder: Path) -> Iterator[Path]:
    """Without a kustomization, Flux takes every YAML file, down to the folders that have one."""
    if kustomization := resolve(folder, "."):
        yield kustomization
        return
    files = find_files([folder], ()).files
    bases = {path.parent for path in files if path.name in NAMES}
    for path in files:
        is_base = path.name in NAMES
        if (is_base or path.suffix in (".yaml", ".yml")) and bases.isdisjoint(path.parents[is_base:]):
            yield absolute(path)


def _top(folders: set[str], files: list[Path]) -> Path | None:
    """The folder in which to look for what uses the files: their repository, or what stands for it."""
    if not folders:
        return None
    folder, here = Path(os.path.commonpath(set(map(absolute, folders)))), Path.cwd()
    if root := git_root(folder):
        return root
    if folder.is_relative_to(here) and not Path.home().is_relative_to(here):
        return here
    return folder if resolve(folder, ".") or any(path.name in NAMES for path in files) else None


def _referenced(path: Path) -> Iterator[Path]:
    try:
        roots = [document.root for document in read_yaml(DISK.read(path).text)]
    except (Unreadable, ParseError):
        return
    names = (name for root in roots for name in strings(root, *RESOURCES, *_FILES))
    # A generator's file may be written `key=path`.
    files = (resolve(path.parent, name) or resolve(path.parent, name.partition("=")[2]) for name in names)
    is_in_reach = partial(DISK.reaches, path.parent)
    yield from (file for file in files if file and is_in_reach(file))
