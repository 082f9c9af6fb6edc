"""Finds the files under the paths that the user named, and tells what it passed over."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import NamedTuple

from kubefix.config import CONFIG_NAME
from kubefix.errors import UsageError
from kubefix.workspace.ignores import Patterns, filtered_in, git_root, ignored_in, inherited, matches, patterns, tracked
from kubefix.workspace.scratch import belongs_to, is_scratch

MAX_FOLDER_DEPTH = 200
_VERSION_CONTROL = {".git", ".hg", ".svn"}
_DEPENDENCIES = {".terraform", ".terragrunt-cache", "node_modules", "bower_components", "site-packages", "Godeps"}
# Beside these, `vendor` is a package manager's. Elsewhere it often holds manifests that are deployed.
_PACKAGE_FILES = {"go.mod", "go.work", "Gopkg.toml", "glide.yaml", "jsonnetfile.json", "composer.json", "Gemfile"}
_MAY_HOLD_MANIFESTS = re.compile(r"\.(ya?ml|json|jsonnet|libsonnet|tf|tofu|tftpl|tpl|tmpl|j2)(\.\w+)?\Z", re.IGNORECASE)
_PLAIN_TEXT = re.compile(rb"\A[^\0]*(?::\s| = |\":)|\A\s*\Z|\A(?:\xff\xfe|\xfe\xff)")


class Skipped(StrEnum):
    LINK = "links"
    FILTERED = "filtered_files"
    VENDORED = "vendored_folders"
    IGNORED = "ignored_paths"
    EXCLUDED = "excluded_paths"


@dataclass
class Found:
    paths: list[Path] = field(default_factory=list)  # as they stood on the command line
    files: list[Path] = field(default_factory=list)
    named: set[Path] = field(default_factory=set)  # the files among `paths`
    closed: list[tuple[Path, str]] = field(default_factory=list)  # what may hold manifests and was not read, and why
    skipped: list[tuple[Path, Skipped]] = field(default_factory=list)
    nested: list[Path] = field(default_factory=list)  # the folders with a .kubefix.toml, the outer ones first
    leftovers: set[Path] = field(default_factory=set)  # the scratch files of a run that was killed

    def only(self, is_kept: Callable[[Path], bool]) -> Found:
        closed, skipped = [e for e in self.closed if is_kept(e[0])], [e for e in self.skipped if is_kept(e[0])]
        return replace(self, files=list(filter(is_kept, self.files)), closed=closed, skipped=skipped)


class _Rules(NamedTuple):
    """The patterns in force in one folder."""

    excluded: Patterns
    repository: Path | None
    ignored: Patterns = ()
    filtered: Patterns = ()
    is_inside_ignored: bool = False


def find_files(paths: Iterable[Path], exclude: tuple[str, ...], exclude_from: Path | None = None) -> Found:
    """Regular files, each once. A walk follows no link, and leaves out what git ignores and does not track.

    The patterns start from `exclude_from`, or else from the current folder or the one that is walked.
    """
    walk = _Walk(Found(list(paths)))
    found, seen = walk.found, set[str]()
    scratch = cache(_scratch_in)
    for path in found.paths:
        if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises for a closed folder above it
            raise UsageError(f"{path}: no such file or folder.")
        real = path.resolve()
        bases = dict.fromkeys([exclude_from] if exclude_from else [Path.cwd(), real if path.is_dir() else real.parent])
        excluded = sum((patterns(base, exclude) for base in bases), ())
        files: Iterable[tuple[Path, str]] = ()
        if path.is_dir():
            files = walk.folder(path, str(real).rstrip("/"), _Rules(excluded, git_root(real), *inherited(real)))
        elif not path.is_file():
            raise UsageError(f"{path}: not a regular file. To read a pipe, pass - and use standard input.")
        elif path.is_symlink() and not real.is_relative_to(_tree_of(path)):
            found.closed.append((path, "it is a link that leads out of the tree"))
        elif matches(excluded, str(real)):
            found.skipped.append((path, Skipped.EXCLUDED))
        else:
            found.named.add(path)
            files = [(path, str(real))]
            found.leftovers.update(real.with_name(name) for name in scratch(real.parent) if belongs_to(name, real))
        for file, name in files:
            if name not in seen:
                seen.add(name)
                found.files.append(file)
    walk.settle_links(seen)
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


class _Walk:
    def __init__(self, found: Found) -> None:
        self.found = found
        self._links: list[Path] = []
        self._visited: set[str] = set()  # folders that were read, or left out on purpose
        self._tracked = cache(tracked)

    def folder(self, folder: Path, real: str, rules: _Rules, depth: int = 0) -> Iterator[tuple[Path, str]]:
        self._visited.add(real)
        if depth > MAX_FOLDER_DEPTH:
            self.found.closed.append((folder, f"folders nest deeper than the limit of {MAX_FOLDER_DEPTH} levels"))
            return
        try:
            with os.scandir(folder) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            self.found.closed.append((folder, str(error.strerror).lower()))
            return
        names = {entry.name for entry in entries}
        if depth and ("pyvenv.cfg" in names or (folder.name == "vendor" and "modules.txt" in names)):
            self.found.skipped.append((folder, Skipped.VENDORED))
            return
        if depth and ".git" in names:  # another repository, with ignore files of its own
            rules = _Rules(rules.excluded, Path(real))
        if CONFIG_NAME in names:
            self.found.nested.append(folder)
        if ".gitignore" in names:
            rules = rules._replace(ignored=rules.ignored + ignored_in(Path(real)))
        if ".gitattributes" in names:
            rules = rules._replace(filtered=rules.filtered + filtered_in(Path(real)))
        for entry in entries:
            is_folder, is_file = entry.is_dir(follow_symlinks=False), entry.is_file(follow_symlinks=False)
            path, name = folder / entry.name, f"{real}/{entry.name}"
            is_ignored = rules.is_inside_ignored or matches(rules.ignored, name + "/" * is_folder)
            if is_file and is_scratch(entry.name):
                self.found.leftovers.add(Path(name))
            elif entry.name in _VERSION_CONTROL or matches(rules.excluded, name + "/" * is_folder):
                self._visited.add(name)
                self.found.skipped += [] if entry.name in _VERSION_CONTROL else [(path, Skipped.EXCLUDED)]
            elif is_folder and (entry.name in _DEPENDENCIES or (entry.name == "vendor" and names & _PACKAGE_FILES)):
                self._visited.add(name)
                self.found.skipped.append((path, Skipped.VENDORED))
            elif is_ignored and not self._is_tracked(rules.repository, name):
                self.found.skipped.append((path, Skipped.IGNORED))
            elif is_folder:
                yield from self.folder(path, name, rules._replace(is_inside_ignored=is_ignored), depth + 1)
            elif entry.is_symlink():
                self._links.append(path)
            elif is_file and matches(rules.filtered, name) and not _is_plain(path):
                self.found.skipped.append((path, Skipped.FILTERED))
                if _MAY_HOLD_MANIFESTS.search(entry.name):
                    self.found.closed.append((path, "a git filter, such as git-crypt or Git LFS, hides its text"))
            elif is_file:
                yield path, name

    def _is_tracked(self, repository: Path | None, name: str) -> bool:
        """Where git cannot tell, a file is read rather than missed."""
        names = self._tracked(repository) if repository else set()
        return names is None or name in names

    def settle_links(self, read: set[str]) -> None:
        """A link hides nothing if the run reads what it leads to."""
        for link in dict.fromkeys(self._links):
            target = Path(os.path.realpath(link))
            if str(target) in read or str(target) in self._visited:
                continue
            self.found.skipped.append((link, Skipped.LINK))
            is_folder = os.path.isdir(target) or not (os.path.exists(target) or link.suffix)  # noqa: PTH110, PTH112
            if is_folder or any(_MAY_HOLD_MANIFESTS.search(each.name) for each in (link, target)):
                self.found.closed.append((link, "it is a link to something that is not among the paths"))


def _is_plain(path: Path) -> bool:
    """Whether a filtered file was checked out as text with fields in it, and not as a pointer or as cipher text."""
    try:
        with path.open("rb") as file:
            return _PLAIN_TEXT.match(file.read(2**16)) is not None
    except OSError:
        return True  # reading it reports the cause
