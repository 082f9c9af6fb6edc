"""The other source files of a run, which are read only when a question needs them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from kubefix.workspace.source import Source
from kubefix.workspace.walk import Found
from kubefix.workspace.workspace import DISK


class Surroundings:
    def __init__(self, scripts: Iterable[Path], found: Found) -> None:
        self._scripts = tuple(scripts)
        self._files = found.files
        self.named = frozenset(found.named)

    @cached_property
    def files(self) -> set[Path]:
        """The real paths of all that the run covers."""
        return {path.resolve() for path in self._files}

    @cached_property
    def _texts(self) -> dict[Path, str]:
        return {path: DISK.text(path) for path in self._scripts}

    def linked(self, source: Source) -> Iterator[tuple[Path, str]]:
        """The scripts that import this one, and those that it imports."""
        own = _imported(source.text)
        for path, text in self._texts.items():
            is_other = path != source.path and (path.suffix == ".py") == (source.path.suffix == ".py")
            name = _module(source.path)
            if is_other and (_module(path) in own or (name in text and name in _imported(text))):
                yield path, text

    def mentioning(self, word: str, under: Path) -> list[Path]:
        folder = under.resolve()
        return [path for path, text in self._texts.items() if word in text and path.resolve().is_relative_to(folder)]


def _module(path: Path) -> str:
    return path.resolve().parent.name if path.stem in ("__init__", "index") else path.stem


def _imported(text: str) -> set[str]:
    statements = re.findall(r"""^[ \t]*(?:from|import)\b.*|\b(?:from\s*|require\(|import\()["'].*""", text, re.M)
    return {word for statement in statements for word in re.findall(r"[\w-]+", statement)}
