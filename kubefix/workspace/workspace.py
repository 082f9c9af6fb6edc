"""Where the files of a run come from: the disk, or memory."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from copy import copy
from dataclasses import replace
from io import BytesIO, FileIO
from pathlib import Path
from typing import Self

from kubefix.config import find_config
from kubefix.settings import Settings
from kubefix.syntax.encoding import decode
from kubefix.workspace.ignores import git_root
from kubefix.workspace.new_files import NewFiles
from kubefix.workspace.source import MAX_FILE_BYTES, TOO_LARGE, Change, Source, Unreadable
from kubefix.workspace.walk import Found, find_files

_HEAD_BYTES = 8000  # in which git, too, looks for the NUL of a binary file
_REMEMBERED_BYTES = 12 * 2**20


class _Contents(dict[str, bytes]):
    """By absolute path. Several hosts look at each file, so the first files of a run are read only once."""

    size = 0

    def offer(self, name: str, data: bytes) -> None:
        if self.size + len(data) <= _REMEMBERED_BYTES:
            self[name], self.size = data, self.size + len(data)


class Workspace:
    """The disk. A host may look beyond `found`, as at a chart's helpers, but changes only files of its unit."""

    def __init__(self, paths: Iterable[Path] = ()) -> None:
        self.found = Found(list(paths))
        self.new_files = NewFiles()
        self.changes: list[Change] | None = None  # that it shows as made, for a follow-up
        self._planned: dict[str, bytes | None] = {}
        self._walks: dict[Path, list[Path]] = {}
        self._kept: dict[Path, Source | None] = {}
        self._contents = _Contents()

    def __copy__(self) -> Self:
        """Each unit makes two, and the generic way is slow."""
        other = object.__new__(type(self))
        other.__dict__ = self.__dict__.copy()
        return other

    def covering(self, found: Found) -> Self:
        """The same workspace, for one part of the run."""
        other = copy(self)
        other.found = found
        return other

    def after(self, changes: list[Change]) -> Self:
        """The same workspace as it will be once the changes are written."""
        gone = {change.path for change in changes if change.after is None}
        files = [path for path in self.found.files if path not in gone] if gone else self.found.files
        other = self.covering(replace(self.found, files=files + [each.path for each in changes if each.before is None]))
        other.changes, other._planned = changes, {}
        for change in changes:
            other._planned[str(change.path)] = other._planned[os.path.realpath(change.path)] = change.after
        return other

    def trial(self, files: Iterable[Path] = ()) -> Self:
        """For one proposal, whose new names are free again if it is turned down. It reads these files only once."""
        other = copy(self)
        other.new_files, other._kept = self.new_files.trial(), self._kept or dict.fromkeys(files)
        return other

    def find(self, paths: list[Path], settings: Settings) -> Found:
        return find_files(paths, settings.exclude, settings.exclude_from)

    def config_for(self, path: Path, given: Path | None) -> Path | None:
        """The nearest `.kubefix.toml`. The `given` one stands in where files have no place."""
        return find_config(path)

    def read(self, path: Path) -> Source:
        """Raises `Unreadable`."""
        if self._planned and str(path) in self._planned:
            return Source(path, self._planned[str(path)] or b"")
        if source := self._kept.get(path):
            return source
        if (data := self._contents.get(name := _full_name(path))) is not None:
            source = Source(path, data)
        else:
            self._contents.offer(name, (source := self._read(path)).data)
        if path in self._kept:
            self._kept[path] = source
        return source

    def _read(self, path: Path) -> Source:
        """A binary file is empty, and so is a file past the limit that shows no manifest."""
        try:
            with FileIO(path) as file:
                head = file.read(_HEAD_BYTES)
                if b"\0" in head and _is_binary(decode(head)):
                    return Source(path, b"")
                if os.fstat(file.fileno()).st_size <= MAX_FILE_BYTES:
                    return Source(path, head + file.read())
                head += file.read(2**20)
        except OSError as error:
            raise Unreadable(str(error.strerror).lower()) from None
        if "apiVersion" in decode(head):
            raise Unreadable(TOO_LARGE)
        return Source(path, b"")

    def binary(self, path: Path) -> bytes:
        """The bytes of an archive, up to the limit. Empty for a link, or for a file that cannot be read."""
        with suppress(OSError), FileIO(path) if self.is_file(path) and not path.is_symlink() else BytesIO() as file:
            return file.read(MAX_FILE_BYTES)
        return b""

    def text(self, path: Path, follows_link: bool = True) -> str:
        """Empty for a file that cannot be read. If it is among the paths, its own unit reports that."""
        try:
            return self.read(path).text if self.is_file(path) and (follows_link or not path.is_symlink()) else ""
        except Unreadable:
            return ""

    def is_file(self, path: Path) -> bool:
        if self._planned and str(path) in self._planned:
            return self._planned[str(path)] is not None
        # Path raises for a closed folder or a name that is too long.
        return _full_name(path) in self._contents or os.path.isfile(path)  # noqa: PTH113

    def is_folder(self, path: Path) -> bool:
        return os.path.isdir(path)  # noqa: PTH112

    def children(self, folder: Path) -> list[Path]:
        try:
            return sorted(folder.iterdir())
        except (OSError, ValueError):
            return []

    def files_under(self, folder: Path) -> list[Path]:
        """Even those that git ignores, as Helm reads them. It follows no link."""
        walk = os.walk(folder) if self.is_folder(folder) and not folder.is_symlink() else ()
        return sorted(path for base, _, names in walk for name in names if not (path := Path(base, name)).is_symlink())

    def walk(self, folder: Path) -> list[Path]:
        """The files that a run on this folder would read."""
        if folder not in self._walks:
            self._walks[folder] = find_files([folder], ()).files if self.is_folder(folder) else []
        return self._walks[folder]

    def git_root(self, folder: Path) -> Path | None:
        return git_root(folder)

    def project_of(self, folder: Path) -> Path:
        """The repository around an absolute folder. Outside one, the current folder if it is above."""
        return self.git_root(folder) or (Path.cwd() if folder.is_relative_to(Path.cwd()) else folder)

    def reaches(self, folder: Path, path: Path) -> bool:
        """Whether a file in `folder` may lead kubefix to `path`: only within its repository, if it has one."""
        root = self.git_root(folder)
        return root is None or absolute(path).is_relative_to(root)


class Memory(Workspace):
    """Files that have no folder around them, such as standard input or the manifest of a Helm release."""

    def __init__(self, files: dict[Path, bytes]) -> None:
        super().__init__(files)
        self._files = files

    def find(self, paths: list[Path], settings: Settings) -> Found:
        return Found(paths, paths, set(paths))

    def config_for(self, path: Path, given: Path | None) -> Path | None:
        return given

    def _read(self, path: Path) -> Source:
        if path not in self._files:
            raise Unreadable("no such file")
        return Source(path, self._files[path])

    def is_file(self, path: Path) -> bool:
        return path in self._files

    def is_folder(self, path: Path) -> bool:
        return False

    def children(self, folder: Path) -> list[Path]:
        return []

    def git_root(self, folder: Path) -> Path | None:
        return None


def _full_name(path: Path) -> str:
    """Unlike `absolute`, it does not look at the disk."""
    return str(path) if path.is_absolute() else f"{os.getcwd()}{os.sep}{path}"  # noqa: PTH109


def _is_binary(head: str) -> bool:
    return "\0" in head.partition("apiVersion")[0] or not (":" in head or "\n" in head)


def absolute(path: Path | str) -> Path:
    """The one name of a file, whichever link or relative path leads to it."""
    return Path(os.path.realpath(path))
