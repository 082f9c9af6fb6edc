"""Reads the files that a planner looks into besides its own, such as a called module or a chart's helpers."""

import os
from collections.abc import Callable
from pathlib import Path

from kubefix.plan.model import Source, Unreadable
from kubefix.workspace.walk import git_root


def text_of(path: Path) -> str:
    """Empty for a file that cannot be read. If it is among the paths, its own unit reports that."""
    try:
        return Source.read(path).text if path.is_file() else ""
    except (Unreadable, OSError, ValueError):
        return ""


def text_unless_link(path: Path) -> str:
    return "" if path.is_symlink() else text_of(path)


def reach_from(folder: Path) -> Callable[[Path], bool]:
    """Tells the paths that a file in this folder may lead kubefix to: those in its git repository, if it has one."""
    root = git_root(folder)
    return lambda path: root is None or Path(os.path.realpath(path)).is_relative_to(root)
