"""Paths of which some parts are unknown, and the files that fit them."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path

from kubefix.workspace.workspace import absolute

ANY, SEGMENT = "\1", "\2"  # stand for any text, and for any without a slash
_WILDCARDS = re.compile(f"([{ANY}{SEGMENT}]+)")


def from_glob(glob: str) -> str:
    return re.sub(r"[*?]|\[[^\]]*\]|\{[^}]*\}", SEGMENT, re.sub(r"\*\*/?", ANY, glob))


def shown(path: Path) -> str:
    return (path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path).as_posix()


class Files:
    """By their real paths."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self.paths = list(dict.fromkeys(paths))
        self._sorted = sorted(map(str, self.paths))
        self._by_name: dict[str, list[Path]] = {}
        for path in self.paths:
            self._by_name.setdefault(path.name, []).append(path)

    def named(self, name: str) -> list[Path]:
        return self._by_name.get(name, [])

    def fitting(self, pattern: Path) -> list[Path]:
        parts = _WILDCARDS.split(str(absolute(str(pattern).replace("\0", ""))))
        pieces = (".*" if ANY in part else "[^/]*" if SEGMENT in part else re.escape(part) for part in parts)
        regex, paths = re.compile("".join(pieces)), self._sorted
        later = (paths[index] for index in range(bisect_left(paths, parts[0]), len(paths)))
        return [Path(path) for path in takewhile(lambda p: p.startswith(parts[0]), later) if regex.fullmatch(path)]
