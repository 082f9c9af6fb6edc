"""The places in a module that refer to a resource."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from kubefix.hosts.terraform.configuration import Configuration, File, Item
from kubefix.syntax.document import Unwritable
from kubefix.syntax.text import Edit, apply_edits, newline_of

_STEPS = r"""(\[[^\]\n]*\])?((?:\.[\w*-]+|\[[^\]\n]*\])*)"""
Edits = Iterator[tuple[File, Edit]]


class Traversal(NamedTuple):
    """The groups of `match` are the address, the instance's key, and the attributes that are read."""

    file: File
    match: re.Match[str]
    inside: str  # the type of the top-level block

    @property
    def place(self) -> str:
        return f"{self.file.source.path.name}:{self.file.text.count(chr(10), 0, self.match.start()) + 1}"

    @property
    def is_dependency(self) -> bool:
        start = self.match.start()
        before = self.file.text[max(0, self.file.text.rfind("depends_on", 0, start)) : start]
        return not self.match[3] and re.fullmatch(r'depends_on"?\s*[=:]\s*\[[^={}]*', before) is not None


def traversals(configuration: Configuration, item: Item) -> Iterator[Traversal]:
    """Raises `Unwritable`."""
    address = item.block.address
    pattern = re.compile(rf"({re.escape(address)})(?<![\w.-].{{{len(address)}}})(?![\w-]){_STEPS}")
    for file in configuration.module(item.file.folder):
        for match in pattern.finditer(file.text):
            start = match.start()
            inside = next((block.type for block in file.blocks(address) if block.span[0] <= start < block.span[1]), "")
            found = Traversal(file, match, inside)
            if file.code is None:
                raise Unwritable(f"{found.place} refers to it, and does not parse")
            if not file.code.is_comment(start) and (found.is_dependency or not file.code.is_string(start)):
                yield found


def new_texts(edits: Edits) -> dict[File, str]:
    by_file: dict[File, list[Edit]] = {}
    for file, edit in dict.fromkeys(edits):
        by_file.setdefault(file, []).append(edit)
    texts = {}
    for file, own in by_file.items():
        newline = newline_of(file.text)
        texts[file] = apply_edits(file.text, (each._replace(text=re.sub(r"\r?\n", newline, each.text)) for each in own))
    return texts


def check_editable(file: File, may_be_json: bool = False) -> None:
    if not file.is_editable or (file.is_json and not may_be_json):
        where = "is in JSON" if file.is_editable else "is not part of this run"
        raise Unwritable(f"{file.source.path.name} must change, and {where}")
