"""What code may do to an object at run time. A conversion is certain only if it commutes with all of it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from kubefix.plan.code.sites import Site, enclosing_call
from kubefix.syntax.code.embedded import EmbeddedDocument
from kubefix.syntax.code.names import camel_case
from kubefix.syntax.code.reader import OBJECT_KEYS, Reader
from kubefix.tree.nodes import SPREAD, Collection, Entry, Mapping, Node, Opaque, Sequence

_UNKNOWN = Opaque("(set at run time)")
_STEP = re.compile(r"""\.get\(\s*["']([^"']+)["'][^)]*\)|\[\s*["']([^"']+)["']\s*\]|[?!]?\.(\w+)\b(?!\()|\[[^\]]*\]""")
_MERGES = re.compile(r"(?:merge|assign|defaults|extend)\w*\s*$", re.IGNORECASE)


class Variation(NamedTuple):
    apply: Callable[[Node], Node]
    cause: str


def variations(reader: Reader, site: Site, node: Mapping) -> Iterator[Variation]:
    document = site.document
    if isinstance(document, EmbeddedDocument):
        for entries in document.optional:
            yield Variation(partial(_without, entries), "The conversion depends on a branch of the template.")
        if open_ended := document.open_ended:
            yield Variation(partial(_extended, open_ended), "The conversion depends on lines that are filled in.")
    elif node.start == document.root.start:
        yield from _uses(reader, site)


def _uses(reader: Reader, site: Site) -> Iterator[Variation]:
    text = reader.text
    if _is_merged(text, *site.span):
        yield Variation(_merged, "The conversion depends on the fields that are merged into it.")
    for binding in reader.bindings_of(site.span):
        for start in reader.uses.get(binding.name, ()):
            if binding not in reader.bindings_at(binding.name, start):
                continue
            path, end = _path(text, start + len(binding.name))
            line = text.count("\n", 0, start) + 1
            if not path and _is_merged(text, start, end):
                yield Variation(_merged, f"The conversion depends on the fields that line {line} merges into it.")
            elif path and (path[0] not in OBJECT_KEYS or re.compile(r"\s*=(?!=)").match(text, end)):
                yield Variation(partial(_overwritten, path), f"Line {line} reaches into a part that must change.")


def _is_merged(text: str, start: int, end: int) -> bool:
    call = enclosing_call(text, start)
    is_joined = re.compile(r"\s*\|(?!\|)|\.update\(").match(text, end) or text.endswith(("...", "**", " | "), 0, start)
    return bool(is_joined or (call and _MERGES.search(text[slice(*call)])))


def _path(text: str, position: int) -> tuple[tuple[str | None, ...], int]:
    """The keys that code reads off a variable, with None for an index, and where they end."""
    path: list[str | None] = []
    while step := _STEP.match(text, position):
        path.append(step[1] or step[2] or (step[3] and camel_case(step[3])))
        position = step.end()
    return tuple(path), position


def _overwritten(path: tuple[str | None, ...], node: Node) -> Node:
    if isinstance(node, Sequence) and path and path[0] is None:
        return node.with_entries(entry.with_value(_overwritten(path[1:], entry.value)) for entry in node.entries)
    if isinstance(node, Mapping) and path and path[0]:
        return node.with_field(path[0], _overwritten(path[1:], node.get(path[0]) or Mapping()))
    return node if isinstance(node, Opaque) else _UNKNOWN


def _merged(node: Node) -> Node:
    return node.with_entries((*node.entries, Entry(SPREAD, _UNKNOWN))) if isinstance(node, Mapping) else node


def _without(absent: set[Entry], node: Node) -> Node:
    if not isinstance(node, Collection):
        return node
    kept = (entry for entry in node.entries if entry.parsed not in absent)
    return node.with_entries(entry.with_value(_without(absent, entry.value)) for entry in kept)


def _extended(open_ended: set[Node], node: Node) -> Node:
    if not isinstance(node, Collection):
        return _UNKNOWN if node in open_ended else node
    entries = [entry.with_value(_extended(open_ended, entry.value)) for entry in node.entries]
    return node.with_entries([Entry(SPREAD, _UNKNOWN)] * (node.parsed in open_ended) + entries)
