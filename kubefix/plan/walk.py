"""Finds the files under the paths that the user named."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from kubefix.errors import UsageError
from kubefix.plan.scratch import belongs_to, is_scratch

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

MAX_FOLDER_DEPTH = 200
_SKIPPED_FOLDERS = {".git", ".hg", ".svn", ".terraform", ".terragrunt-cache", "node_modules", "site-packages"}
Ignores = tuple[tuple[str, "GitIgnoreSpec"], ...]  # each with the absolute folder that its patterns start from


@dataclass
class Found:
    paths: list[Path] = field(default_factory=list)  # as they stood on the command line
    files: list[Path] = field(default_factory=list)
    named: set[Path] = field(default_factory=set)  # the files among `paths`
    closed: list[tuple[Path, str]] = field(default_factory=list)  # what cannot be listed or followed, and why
    leftovers: set[Path] = field(default_factory=set)  # the scratch files of a run that was killed


def git_root(folder: Path) -> Path | None:
    folder = folder.resolve()
    return next((parent for parent in (folder, *folder.parents) if (parent / ".git").exists()), None)


def find_files(paths: Iterable[Path], exclude: tuple[str, ...], exclude_from: Path | None = None) -> Found:
    """Regular files, each once. A walk follows no link, and leaves out what git ignores.

    The patterns start from `exclude_from`, or else from the current folder or the one that is walked.
    """
    found = Found(list(paths))
    seen: set[str] = set()
    scratch: dict[Path, list[str]] = {}
    for path in found.paths:
        if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises for a closed folder above it
            raise UsageError(f"{path}: no such file or folder.")
        real = path.resolve()
        bases = dict.fromkeys([exclude_from] if exclude_from else [Path.cwd(), real if path.is_dir() else real.parent])
        excluded = tuple((f"{base}/".replace("//", "/"), _spec(exclude)) for base in bases) if exclude else ()
        files: Iterable[tuple[Path, str]] = ()
        if path.is_dir():
            files = _walk(path, str(real).rstrip("/"), _inherited(real), excluded, found)
        elif not path.is_file():
            raise UsageError(f"{path}: not a regular file. To read a pipe, pass - and use standard input.")
        elif path.is_symlink() and not real.is_relative_to(_tree_of(path)):
            found.closed.append((path, "it is a link that leads out of the tree"))
        elif not _is_ignored(excluded, str(real)):
            found.named.add(path)
            files = [(path, str(real))]
            if real.parent not in scratch:
                scratch[real.parent] = _scratch_in(real.parent)
            found.leftovers.update(real.with_name(name) for name in scratch[real.parent] if belongs_to(name, real))
        for file, name in files:
            if name not in seen:
                seen.add(name)
                found.files.append(file)
    return found


def _tree_of(link: Path) -> Path:
    folder, here = link.parent.resolve(), Path.cwd()
    return git_root(folder) or (here if folder.is_relative_to(here) else folder)


def _scratch_in(folder: Path) -> list[str]:
    try:
        with os.scandir(folder) as listing:
            return [entry.name for entry in listing if is_scratch(entry.name) and entry.is_file(follow_symlinks=False)]
    except OSError:
        return []


def _walk(
    folder: Path, real: str, ignores: Ignores, excluded: Ignores, found: Found, depth: int = 0
) -> Iterator[tuple[Path, str]]:
    if depth > MAX_FOLDER_DEPTH:
        found.closed.append((folder, f"folders nest deeper than the limit of {MAX_FOLDER_DEPTH} levels"))
        return
    try:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except OSError as error:
        found.closed.append((folder, str(error.strerror).lower()))
        return
    names = {entry.name for entry in entries}
    if depth and "pyvenv.cfg" in names:
        return
    if depth and ".git" in names:  # another repository, with ignore files of its own
        ignores = ()
    if ".gitignore" in names:
        ignores += _ignore_file(Path(real), folder / ".gitignore")
    for entry in entries:
        is_folder, is_file = entry.is_dir(follow_symlinks=False), entry.is_file(follow_symlinks=False)
        name = f"{real}/{entry.name}"
        if is_file and is_scratch(entry.name):
            found.leftovers.add(Path(name))
        elif (ignores or excluded) and any(_is_ignored(each, name + "/" * is_folder) for each in (ignores, excluded)):
            continue
        elif is_folder and entry.name not in _SKIPPED_FOLDERS:
            yield from _walk(folder / entry.name, name, ignores, excluded, found, depth + 1)
        elif is_file and entry.name != ".git":
            yield folder / entry.name, name


def _is_ignored(ignores: Ignores, name: str) -> bool:
    """The innermost pattern that matches decides."""
    for base, spec in reversed(ignores):
        if name.startswith(base) and (verdict := spec.check_file(name[len(base) :]).include) is not None:
            return verdict
    return False


def _inherited(folder: Path) -> Ignores:
    """The patterns from above a folder. A folder that was named is walked even if they ignore it."""
    root = git_root(folder)
    if root is None:
        return ()
    ignores = _ignore_file(root, root / ".git" / "info" / "exclude")
    for parent in reversed(folder.parents):
        if parent.is_relative_to(root):
            ignores += _ignore_file(parent, parent / ".gitignore")
    return () if _is_ignored(ignores, f"{folder}/") else ignores


def _ignore_file(base: Path, path: Path) -> Ignores:
    try:
        lines = path.read_text("utf-8-sig", "replace").splitlines() if path.is_file() and not path.is_symlink() else []
    except OSError:
        return ()
    patterns = [line for line in lines if line.strip() and not line.startswith("#")]
    return ((f"{base}/".replace("//", "/"), _spec(patterns)),) if patterns else ()


def _spec(lines: Iterable[str]) -> GitIgnoreSpec:
    from pathspec import GitIgnoreSpec

    def is_valid(line: str) -> bool:  # git passes over a broken pattern too
        try:
            GitIgnoreSpec.from_lines([line])
        except ValueError:
            return False
        return True

    return GitIgnoreSpec.from_lines(filter(is_valid, lines))
