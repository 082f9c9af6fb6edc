"""Finds the kustomizations around some files, and the files that belong together through them."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from kubefix.hosts.kustomize.gitops import GitOps, Overlay
from kubefix.hosts.kustomize.lookup import NAMES, strings
from kubefix.syntax.document import ParseError
from kubefix.syntax.yaml.document import read_yaml
from kubefix.workspace.workspace import Workspace, absolute

RESOURCES = ("resources[]", "bases[]", "components[]")
ALTERATIONS = (
    *("patchesStrategicMerge[]", "patches[]", "patches[].path", "patchesJson6902[].path", "replacements[].path"),
    *("configurations[]", "transformers[]"),
)
DATA = ("*Generator[].files[]", "*Generator[].envs[]", "*Generator[].env")


def resolve(workspace: Workspace, folder: Path, name: str | None) -> Path | None:
    """The file that a kustomization means by a name: for a folder, its kustomization. None if it is not local."""
    if not name or "\n" in name or "\0" in name:
        return None
    files = (folder / name, *(folder / name / each for each in NAMES))
    return next(map(absolute, filter(workspace.is_file, files)), None)


class Tree(NamedTuple):
    files: list[Path]  # absolute. They may reach beyond the given ones.
    # For the settings at each place in a Flux or Argo CD object: the files of each build, and whether that is certain.
    overlays: dict[tuple[Path, int], tuple[list[list[Path]], bool]]


class Kustomizations:
    """What uses the given files, in all of their repository."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._given = workspace, workspace.found.files
        folders = {os.path.dirname(path) for path in self._given}  # noqa: PTH120 - much faster on a large tree
        common, here = Path(os.path.commonpath(set(map(absolute, folders)) or ["."])), Path.cwd()
        top = workspace.git_root(common)
        if not top and common.is_relative_to(here) and not Path.home().is_relative_to(here):
            top = here
        elif not top and (resolve(workspace, common, ".") or any(path.name in NAMES for path in self._given)):
            top = common
        self._around = workspace.walk(top) if top and folders else self._given
        self._overlays = list(GitOps(workspace, self._around, top or common).overlays())

    def post_renderers(self, chart: Path) -> list[Overlay]:
        return [each for each in self._overlays if each.fields.get("chart") and absolute(chart) in each.folders]

    def trees(self) -> list[Tree]:
        """Those that hold at least one of the given files."""
        pending = [absolute(path) for path in (*self._given, *self._around) if path.name in NAMES]
        trees: dict[Path, Tree] = {}  # by each of its files

        def join(members: set[Path]) -> Tree:
            pending.extend(member for member in members if member.name in NAMES)
            known = {id(tree): tree for member in members for tree in [trees.get(member) or Tree([member], {})]}
            largest, *others = sorted(known.values(), key=lambda tree: len(tree.files), reverse=True)
            for other in others:
                largest.files.extend(other.files)
                largest.overlays.update(other.overlays)
            trees.update(dict.fromkeys(members.union(*(other.files for other in others)), largest))
            return largest

        for overlay in (each for each in self._overlays if not each.fields.get("chart")):
            builds = [list(self._built_from(folder, overlay)) for folder in overlay.folders]
            join({overlay.place[0]}.union(*builds)).overlays[overlay.place] = builds, overlay.is_certain
        read: set[Path] = set()
        while pending:
            if (path := pending.pop()) not in read:
                read.add(path)
                join({path, *self._referenced(path)})
        given = (trees[path] for path in (map(absolute, self._given) if trees else ()) if path in trees)
        return sorted(Tree(sorted(tree.files), tree.overlays) for tree in {id(each): each for each in given}.values())

    def _built_from(self, folder: Path, overlay: Overlay) -> Iterator[Path]:
        own = resolve(self._workspace, folder, ".")
        yield from [own] if own else overlay.folders[folder]
        yield from self._local(folder, strings(overlay.settings, "components[]"))

    def _referenced(self, path: Path) -> Iterator[Path]:
        with suppress(ParseError):
            for document in read_yaml(self._workspace.text(path)):
                yield from self._local(path.parent, strings(document.root, *RESOURCES, *ALTERATIONS))
                # A generator's file may be written `key=path`.
                yield from self._local(path.parent, (name.rpartition("=")[2] for name in strings(document.root, *DATA)))

    def _local(self, folder: Path, names: Iterator[str]) -> Iterator[Path]:
        files = (resolve(self._workspace, folder, name) for name in names)
        return (file for file in files if file and self._workspace.reaches(folder, file))


layout_of = lru_cache(maxsize=1)(Kustomizations)  # Helm's host asks too
