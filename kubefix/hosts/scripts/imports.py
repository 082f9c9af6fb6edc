"""Which scripts of a run import each other. They are read only when a question needs them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from kubefix.workspace.source import Source
from kubefix.workspace.workspace import Workspace, absolute


@dataclass(frozen=True)
class Imports:
    workspace: Workspace
    scripts: list[Path]

    @cached_property
    def _texts(self) -> dict[Path, str]:
        return {path: self.workspace.text(path) for path in self.scripts}

    def linked(self, source: Source) -> Iterator[tuple[Path, str]]:
        """The scripts that import this one, and those that it imports."""
        own, name = _imported(source.text), _module(source.path)
        for path, text in self._texts.items():
            is_other = path != source.path and (path.suffix == ".py") == (source.path.suffix == ".py")
            if is_other and (_module(path) in own or (name in text and name in _imported(text))):
                yield path, text

    def texts(self, source: Source) -> list[str]:
        return [text for _, text in self.linked(source)]


def _module(path: Path) -> str:
    return absolute(path).parent.name if path.stem in ("__init__", "index") else path.stem


def _imported(text: str) -> set[str]:
    statements = re.findall(r"""^[ \t]*(?:from|import)\b.*|\b(?:from\s*|require\(|import\()["'].*""", text, re.M)
    return {word for statement in statements for word in re.findall(r"[\w-]+", statement)}
