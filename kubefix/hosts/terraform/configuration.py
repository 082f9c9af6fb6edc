"""The files of a configuration with its local modules. Each is parsed when a question first needs it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from kubefix.hosts.code import is_terraform
from kubefix.syntax.braces import Span
from kubefix.syntax.code.blocks import Block, TerraformReader
from kubefix.syntax.document import ParseError
from kubefix.workspace.source import Source, Unreadable
from kubefix.workspace.workspace import DISK

_LOCAL_SOURCE = re.compile(r'\bsource"?\s*[=:]\s*"(\.\.?/[^"\0]*)"')
_REFERENCE = re.compile(r"\b(?:local|var|data\.[\w-]+)\.[\w-]+")
_MOST_INSTANCES = 2000


def folder_of(path: Path) -> Path:
    return Path(os.path.realpath(path.parent))


def _called(folder: Path, source: str) -> Path:
    return Path(os.path.realpath(folder / source))


def connected(paths: list[Path]) -> list[tuple[Path, ...]]:
    """The files, grouped so that a module is with those that call it."""
    leaders: dict[Path, Path] = {}

    def leader(folder: Path) -> Path:
        while leaders.setdefault(folder, folder) != folder:
            folder = leaders[folder]
        return folder

    for path in paths:
        for source in _LOCAL_SOURCE.findall(DISK.text(path)):
            leaders[leader(_called(folder_of(path), source))] = leader(folder_of(path))
    groups: dict[Path, list[Path]] = {}
    for path in paths:
        groups.setdefault(leader(folder_of(path)), []).append(path)
    return [tuple(group) for group in groups.values()]


class File:
    def __init__(self, source: Source, text: str, is_editable: bool) -> None:
        """`text` may have edits that `source` lacks."""
        self.source, self.text, self.is_editable = source, text, is_editable
        self.folder = folder_of(source.path)
        self.is_json = source.path.suffix.lower() == ".json"
        self.error: ParseError | None = None

    @cached_property
    def reader(self) -> TerraformReader | None:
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

    def blocks(self, *hints: str) -> list[Block]:
        """None are looked for in a file that lacks all of these words."""
        return self.reader.blocks if self.has(*hints) and self.reader else []


class Item(NamedTuple):
    """A block, with the file that holds it."""

    file: File
    block: Block

    @property
    def text(self) -> str:
        return self.file.text[slice(*self.block.span)]


class Instance(NamedTuple):
    """One use of a module: the calls that lead to it from a root."""

    root: Path
    calls: tuple[Item, ...]
    folder: Path

    def address(self, block: Block) -> str:
        return ".".join((*(call.block.address for call in self.calls), block.address))


class Configuration:
    def __init__(self, files: list[File]) -> None:
        self.files = files
        self._modules: dict[Path, list[File]] = {}
        self._definitions: dict[Path, dict[str, tuple[File, Span]]] = {}

    def module(self, folder: Path) -> list[File]:
        """Its files that the run does not cover are read, and never changed."""
        if folder not in self._modules:
            files = self._modules[folder] = [file for file in self.files if file.folder == folder]
            known = {file.source.path.name for file in files}
            may_read = partial(DISK.reaches, folder)
            with suppress(OSError):
                for path in sorted(folder.iterdir()):
                    if is_terraform(path) and path.name not in known and path.is_file() and may_read(path):
                        with suppress(Unreadable):
                            source = DISK.read(path)
                            files.append(File(source, source.text, is_editable=False))
        return self._modules[folder]

    def items(self, folder: Path, *hints: str) -> list[Item]:
        return [Item(file, block) for file in self.module(folder) for block in file.blocks(*hints)]

    def resources(self, folder: Path, *types: str) -> list[Item]:
        return [item for item in self.items(folder, *types) if item.block.is_resource(*types)]

    def calls(self, folder: Path) -> Iterator[tuple[Item, Path]]:
        for item in self.items(folder, '"./', '"../'):
            source = item.block.text("source")
            if (
                item.block.type == "module"
                and source.startswith(("./", "../"))
                and DISK.reaches(folder, folder / source)
            ):
                yield item, _called(folder, source)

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

    def reach(self, item: Item) -> list[tuple[File, Span]]:
        """A block, and the locals, variables and data sources that it reads, directly or not."""
        found = [(item.file, item.block.span)]
        for file, (start, end) in found:
            for name in _REFERENCE.findall(file.text, start, end):
                place = self._defined(item.file.folder).get(name)
                found += [place] if place and place not in found else []
        return found

    def _defined(self, folder: Path) -> dict[str, tuple[File, Span]]:
        if folder not in self._definitions:
            places = self._definitions[folder] = {}
            for file, block in self.items(folder, "locals", "apiVersion", "file("):
                if block.type == "locals":
                    places |= {f"local.{name}": (file, each.value) for name, each in block.attributes.items()}
                elif block.type in ("variable", "data"):
                    places[block.address.replace("variable.", "var.", 1)] = file, block.span
        return self._definitions[folder]
