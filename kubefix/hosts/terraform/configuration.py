"""The files of a configuration with its local modules. Each is parsed when a question first needs it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from kubefix.hosts.code import is_terraform
from kubefix.syntax.code.blocks import HclBlock, TerraformCode
from kubefix.syntax.document import ParseError
from kubefix.workspace.source import Source, Unreadable
from kubefix.workspace.workspace import Workspace, absolute

_LOCAL_SOURCE = re.compile(r'\bsource"?\s*[=:]\s*"(\.\.?/[^"\0]*)"')
_MOST_INSTANCES = 2000


def connected(workspace: Workspace, paths: list[Path]) -> list[tuple[Path, ...]]:
    """The files, grouped so that a module is with those that call it."""
    leaders: dict[Path, Path] = {}

    def leader(folder: Path) -> Path:
        while leaders.setdefault(folder, folder) != folder:
            folder = leaders[folder]
        return folder

    for path in paths:
        for source in _LOCAL_SOURCE.findall(workspace.text(path)):
            leaders[leader(absolute(absolute(path.parent) / source))] = leader(absolute(path.parent))
    groups: dict[Path, list[Path]] = {}
    for path in paths:
        groups.setdefault(leader(absolute(path.parent)), []).append(path)
    return [tuple(group) for group in groups.values()]


class File:
    def __init__(self, source: Source, text: str, is_editable: bool) -> None:
        """`text` may have edits that `source` lacks."""
        self.source, self.text, self.is_editable = source, text, is_editable
        self.folder = absolute(source.path.parent)
        self.is_json = source.path.suffix.lower() == ".json"
        self.error: ParseError | None = None

    @cached_property
    def code(self) -> TerraformCode | None:
        try:
            if self.is_json:
                from kubefix.syntax.code.tfjson import TerraformJson

                return TerraformJson(self.text)
            from kubefix.syntax.code.hcl import Hcl

            return Hcl(self.text)
        except ParseError as error:
            self.error = error
            return None

    def has(self, *hints: str) -> bool:
        return any(hint in self.text for hint in hints)

    def blocks(self, *hints: str) -> list[HclBlock]:
        """None are looked for in a file that lacks all of these words."""
        return self.code.blocks if self.has(*hints) and self.code else []


def read_only(workspace: Workspace, paths: Iterable[Path]) -> Iterator[File]:
    for path in paths:
        with suppress(Unreadable):
            yield File(source := workspace.read(path), source.text, is_editable=False)


class Item(NamedTuple):
    """A block, with the file that holds it."""

    file: File
    block: HclBlock

    @property
    def text(self) -> str:
        return self.file.text[slice(*self.block.span)]


class Instance(NamedTuple):
    """One use of a module: the calls that lead to it from a root."""

    root: Path
    calls: tuple[Item, ...]
    folder: Path

    def address(self, block: HclBlock) -> str:
        return ".".join((*(call.block.address for call in self.calls), block.address))


class Configuration:
    def __init__(self, workspace: Workspace, files: list[File]) -> None:
        self.workspace, self.files = workspace, files
        self._modules: dict[Path, list[File]] = {}
        self._items: dict[object, list[Item]] = {}

    def edited(self, texts: dict[File, str]) -> Configuration:
        files = [file if file not in texts else File(file.source, texts[file], True) for file in self.files]
        return Configuration(self.workspace, files)

    def tidied(self, texts: dict[File, str]) -> Configuration:
        """Edited, and formatted where it was. Raises `ParseError`."""
        return self.edited({f: f.code.tidied(text) for f, text in texts.items() if text != f.text and f.code})

    def current(self, item: Item) -> Item:
        """The block at the same address after some edits."""
        items = self.items(item.file.folder, item.block.labels[-1])
        return next(i for i in items if i.file.source is item.file.source and i.block.address == item.block.address)

    def module(self, folder: Path) -> list[File]:
        """Its files that the run does not cover are read, and never changed."""
        if folder not in self._modules:
            files = self._modules[folder] = [file for file in self.files if file.folder == folder]
            workspace, known = self.workspace, {file.source.path.name for file in files}
            paths = (path for path in workspace.children(folder) if is_terraform(path) and path.name not in known)
            files += read_only(workspace, (p for p in paths if workspace.is_file(p) and workspace.reaches(folder, p)))
        return self._modules[folder]

    def texts(self, folder: Path) -> list[str]:
        """Of all the files that may give the module's locals and variables their values."""
        calls = (call.file.folder for instance in self.instances_of(folder) for call in instance.calls)
        folders, workspace = dict.fromkeys((folder, *calls)), self.workspace
        values = (path for each in folders for path in workspace.children(each) if ".tfvars" in path.suffixes)
        own = [file.text for each in folders for file in self.module(each)]
        return own + [workspace.text(path) for path in values if workspace.reaches(path.parent, path)]

    def items(self, folder: Path, *hints: str) -> list[Item]:
        files = tuple(file for file in self.module(folder) if file.has(*hints))
        if files not in self._items:
            self._items[files] = [Item(file, block) for file in files for block in file.blocks("")]
        return self._items[files]

    def resources(self, folder: Path, *types: str) -> list[Item]:
        if (folder, types) not in self._items:
            self._items[folder, types] = [item for item in self.items(folder, *types) if item.block.is_resource(*types)]
        return self._items[folder, types]

    def calls(self, folder: Path) -> Iterator[tuple[Item, Path]]:
        for item in self.items(folder, '"./', '"../'):
            source = item.block.text("source") if item.block.type == "module" else ""
            if source.startswith(("./", "../")) and self.workspace.reaches(folder, folder / source):
                yield item, absolute(folder / source)

    @cached_property
    def instances(self) -> list[Instance]:
        folders = list(dict.fromkeys(file.folder for file in self.files))
        called = {child for folder in folders for _, child in self.calls(folder) if child != folder}
        found = [Instance(folder, (), folder) for folder in folders if folder not in called]
        for instance in found:
            if len(found) >= _MOST_INSTANCES:
                continue
            for call, child in self.calls(instance.folder):
                if call not in instance.calls:
                    found.append(Instance(instance.root, (*instance.calls, call), child))
        return found

    def instances_of(self, folder: Path) -> list[Instance]:
        return [each for each in self.instances if each.folder == folder] or [Instance(folder, (), folder)]
