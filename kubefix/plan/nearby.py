"""Reads the files that a planner looks into besides its own, such as a called module or a chart's helpers."""

from pathlib import Path

from kubefix.plan.model import Source, Unreadable


def text_of(path: Path) -> str:
    """Empty for a file that cannot be read. If it is among the paths, its own unit reports that."""
    try:
        return Source.read(path).text if path.is_file() else ""
    except (Unreadable, OSError, ValueError):
        return ""


def text_unless_link(path: Path) -> str:
    return "" if path.is_symlink() else text_of(path)
