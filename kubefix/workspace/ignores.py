"""What git ignores, tracks and filters, and patterns in the form of .gitignore."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

Patterns = tuple[tuple[str, "GitIgnoreSpec"], ...]  # each with the absolute folder that its patterns start from


def git_root(folder: Path) -> Path | None:
    folder = folder.resolve()
    return next((parent for parent in (folder, *folder.parents) if (parent / ".git").exists()), None)


def patterns(base: Path, lines: Iterable[str]) -> Patterns:
    if not (lines := [line for line in lines if line.strip() and not line.startswith("#")]):
        return ()
    from pathspec import GitIgnoreSpec

    def is_valid(line: str) -> bool:  # git passes over a broken pattern too
        try:
            GitIgnoreSpec.from_lines([line])
        except ValueError:
            return False
        return True

    return ((f"{base}/".replace("//", "/"), GitIgnoreSpec.from_lines(filter(is_valid, lines))),)


def matches(specs: Patterns, name: str) -> bool:
    """The innermost pattern that matches decides."""
    for base, spec in reversed(specs):
        if name.startswith(base) and (verdict := spec.check_file(name[len(base) :]).include) is not None:
            return verdict
    return False


def ignored_in(folder: Path) -> Patterns:
    return patterns(folder, _lines(folder / ".gitignore"))


def filtered_in(folder: Path) -> Patterns:
    """The files that git stores in another form, as git-crypt and Git LFS do."""
    return patterns(folder, (line.split()[0] for line in _lines(folder / ".gitattributes") if "filter=" in line))


def inherited(folder: Path) -> tuple[Patterns, Patterns]:
    """What the folders above say is ignored and filtered. A folder that is ignored as a whole inherits nothing."""
    root = git_root(folder)
    if root is None:
        return (), ()
    above = [parent for parent in reversed(folder.parents) if parent.is_relative_to(root)]
    ignored = sum(map(ignored_in, above), patterns(root, _lines(root / ".git" / "info" / "exclude")))
    return () if matches(ignored, f"{folder}/") else ignored, sum(map(filtered_in, above), ())


def is_ignored(path: Path) -> bool:
    """Whether `git add` would pass over a new file."""
    real = path.resolve()
    root = git_root(real.parent)
    if root is None:
        return False
    above = [parent for parent in reversed(real.parents) if parent.is_relative_to(root)]
    ignored = sum(map(ignored_in, above), patterns(root, _lines(root / ".git" / "info" / "exclude")))
    return any(matches(ignored, name) for name in (*(f"{folder}/" for folder in above[1:]), str(real)))


def is_untracked_output(path: Path) -> bool:
    root = git_root(path.parent)
    names = tracked(root) if root and is_ignored(path) else None
    return names is not None and str(path.resolve()) not in names


def tracked(root: Path) -> set[str] | None:
    """The absolute names of the files in git's index, and of their folders. None if git cannot tell."""
    import subprocess

    variables = {name: value for name, value in os.environ.items() if not re.match("GIT_(DIR|WORK|INDEX)", name)}
    variables["GIT_CEILING_DIRECTORIES"] = str(root.parent)
    command = ["git", "-c", "core.fsmonitor=false", "ls-files", "-z"]
    try:
        listing = subprocess.run(command, cwd=root, env=variables, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return None
    files = os.fsdecode(listing).split("\0")
    folders = {PurePosixPath(folder) for folder in set(map(os.path.dirname, files))}
    return {f"{root}/{name}" for name in (*files, *folders.union(*(folder.parents for folder in folders)))}


def _lines(path: Path) -> list[str]:
    try:
        return path.read_text("utf-8-sig", "replace").splitlines() if path.is_file() and not path.is_symlink() else []
    except OSError:
        return []
