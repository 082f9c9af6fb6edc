"""Finds the kustomizations around some files, and the files that belong together through them."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from kubefix.plan.model import Source, Unreadable
from kubefix.plan.nearby import reach_from
from kubefix.plan.walk import find_files, git_root
from kubefix.syntax.document import ParseError
from kubefix.syntax.yaml.document import read_yaml
from kubefix.tree.nodes import Node, text_at
from kubefix.tree.paths import parse_path, select

NAMES = ("kustomization.yaml", "kustomization.yml", "Kustomization")
RESOURCES = ("resources[]", "bases[]", "components[]")
ALTERATIONS = (
    *("patchesStrategicMerge[]", "patches[]", "patches[].path", "patchesJson6902[].path", "replacements[].path"),
    *("configurations[]", "transformers[]"),
)
_FILES = (*ALTERATIONS, "configMapGenerator[].files[]", "secretGenerator[].files[]")


def absolute(path: Path | str) -> Path:
    """The one name of a file, whichever link or relative path leads to it."""
    return Path(os.path.realpath(path))


def resolve(folder: Path, name: str | None) -> Path | None:
    """The file that a kustomization means by a name: for a folder, its kustomization. None if it is not local."""
    if not name or "\n" in name or "\0" in name:
        return None
    files = (folder / name, *(folder / name / each for each in NAMES))
    return next((absolute(file) for file in files if os.path.isfile(file)), None)  # noqa: PTH113 - never raises


def nodes(root: Node, *paths: str) -> Iterator[Node]:
    return (entry.value for path in paths for entry in select(root, parse_path(path), lenient=True))


def strings(root: Node, *paths: str) -> Iterator[str]:
    return filter(None, map(text_at, nodes(root, *paths)))


def find_trees(files: list[Path]) -> list[list[Path]]:
    """Groups of absolute paths that hold at least one of the files. They may reach beyond them."""
    pending = [absolute(path) for path in files if path.name in NAMES]
    folders = {os.path.dirname(path) for path in files}  # noqa: PTH120 - much faster on a large tree
    if scope := _scope(set(map(absolute, folders)), has_kustomization=bool(pending)):
        pending += (absolute(path) for path in find_files([scope], ()).files if path.name in NAMES)
    given = set(map(absolute, files)) if pending else set()
    groups: dict[Path, set[Path]] = {}
    read: set[Path] = set()
    while pending:
        path = pending.pop()
        if path in read:
            continue
        read.add(path)
        members = {path, *_referenced(path)}
        pending += (member for member in members if member.name in NAMES)
        joined = members.union(*(groups.get(member, ()) for member in members))
        groups.update(dict.fromkeys(joined, joined))
    distinct = {id(group): group for group in groups.values() if not group.isdisjoint(given)}
    return sorted(sorted(group) for group in distinct.values())


def _scope(folders: set[Path], has_kustomization: bool) -> Path | None:
    """The repository, if an overlay outside the given files may use one of them."""
    if not folders:
        return None
    folder = Path(os.path.commonpath(folders))
    top = git_root(folder) or (Path.cwd() if folder.is_relative_to(Path.cwd()) else folder)
    above = (parent for parent in (folder, *folder.parents) if parent.is_relative_to(top))
    return top if has_kustomization or any(resolve(parent, ".") for parent in above) else None


def _referenced(path: Path) -> Iterator[Path]:
    try:
        roots = [document.root for document in read_yaml(Source.read(path).text)]
    except (Unreadable, ParseError):
        return
    names = (name for root in roots for name in strings(root, *RESOURCES, *_FILES))
    # A generator's file may be written `key=path`.
    files = (resolve(path.parent, name) or resolve(path.parent, name.partition("=")[2]) for name in names)
    is_in_reach = reach_from(path.parent)
    yield from (file for file in files if file and is_in_reach(file))
