"""Hands out the names of new files. It never hands out one that holds something else."""

from __future__ import annotations

import os
import re
from collections import ChainMap
from collections.abc import MutableMapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, count
from pathlib import Path

from kubefix.syntax.document import Unwritable
from kubefix.workspace.ignores import is_ignored, is_untracked_output
from kubefix.workspace.source import STDIN, Change

_RESERVED = {"kustomization.yaml", "chart.yaml"}  # they would change what their folder is


@dataclass
class NewFiles:
    _taken: MutableMapping[str, bytes] = field(default_factory=dict)

    def trial(self) -> NewFiles:
        return NewFiles(ChainMap({}, self._taken))

    def reserve(self, changes: list[Change]) -> bool:
        """Takes the names of the new files among the changes, unless one is taken."""
        names = {_key(change.path): change.after or b"" for change in changes if change.before is None}
        is_free = not any(name in self._taken for name in names)
        self._taken.update(names if is_free else {})
        return is_free

    def place(self, name: str, beside: Path, data: bytes, folder: Path | None = None) -> tuple[Path, list[Change]]:
        """A YAML file with the mode of `beside`. There is no change if it exists already. Raises `Unwritable`."""
        stem = re.sub(r"[^A-Za-z0-9._-]+", "-", name).strip("-.")[:200] or "policy"
        folder = folder or beside.parent
        names = ((stem, ".yaml"), (stem, ".yml"), ("kept", ".yaml"))
        tracked = next((each for each in names if not is_ignored(folder / "".join(each))), None)
        # A folder of build output is ignored as a whole, and nothing in it is meant for a commit.
        if not tracked and not (beside != STDIN and is_untracked_output(beside)):
            raise Unwritable(f"git ignores {(folder / stem).as_posix()}.yaml. Pass another folder as --psp-dir")
        stem, suffix = tracked or names[0]
        paths = (folder / f"{stem}{number}{suffix}" for number in chain([""], map("-{}".format, count(2))))
        while True:
            key = _key(path := next(paths))
            if key not in self._taken and not os.path.lexists(path) and path.name.lower() not in _RESERVED:
                self._taken[key] = data
                return path, [Change(path, None, data, None if beside == STDIN else beside)]
            # A run that was cut short may have written it already.
            if self._taken[key] == data if key in self._taken else _holds(path, data):
                return path, []


def _key(path: Path) -> str:
    return str(path.parent.resolve() / path.name).lower()  # some file systems ignore letter case


def _holds(path: Path, data: bytes) -> bool:
    with suppress(OSError):
        if not path.is_symlink() and path.is_file() and path.stat().st_size == len(data):
            return path.read_bytes() == data
    return False
