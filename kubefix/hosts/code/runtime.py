"""What code may do to an object at run time. A conversion is certain only if it commutes with all of it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from kubefix.hosts.code.inline import InlineManifest, enclosing_call
from kubefix.syntax.braces import Span
from kubefix.syntax.code.assembled import AssembledDocument
from kubefix.syntax.code.embedded import EmbeddedDocument
from kubefix.syntax.code.names import camel_case
from kubefix.syntax.code.parsed import OBJECT_KEYS, Binding, ParsedCode
from kubefix.tree.nodes import SPREAD, Collection, Entry, Mapping, Node, Opaque, Sequence

_UNKNOWN = Opaque("(set at run time)")
_STEP = re.compile(r"""\.get\(\s*["']([^"']+)["'][^)]*\)|\[\s*["']([^"']+)["']\s*\]|[?!]?\.(\w+)\b(?!\()|\[[^\]]*\]""")
_ASSIGNMENT = re.compile(r"\s*=(?!=)")
_NAMES = {(key,) for key in OBJECT_KEYS}
_MERGES = re.compile(r"(?:merge|assign|defaults|extend)\w*\s*$", re.IGNORECASE)


class RuntimeChange(NamedTuple):
    apply: Callable[[Node], Node]
    cause: str


def runtime_changes(code: ParsedCode, inline: InlineManifest, node: Mapping) -> Iterator[RuntimeChange]:
    document = inline.document
    if isinstance(document, EmbeddedDocument):
        for entries in document.optional:
            yield RuntimeChange(partial(_without, entries), "The conversion depends on a branch of the template.")
        if open_ended := document.open_ended:
            yield RuntimeChange(partial(_extended, open_ended), "The conversion depends on lines that are filled in.")
    elif node.start == document.root.start and node.parsed:
        if _is_merged(code.text, *inline.span):
            yield RuntimeChange(_merged, "The conversion depends on the fields that are merged into it.")
        held: dict[Collection, tuple[Binding, ...]] = {node.parsed: tuple(code.bindings_of(inline.span))}
        if isinstance(document, AssembledDocument):
            held |= {literal: part.names for literal, (_, part) in document.parts.items()}
        for literal, names in held.items():
            for name, start in ((each.name, use) for each in names for use in code.uses_of(each)):
                if change := _change(code, inline, (start, start + len(name)), literal is node.parsed):
                    line = code.text.count("\n", 0, start) + 1
                    yield RuntimeChange(
                        partial(_at, literal, change), f"Line {line} reaches into a part that must change."
                    )


def _change(code: ParsedCode, inline: InlineManifest, variable: Span, is_whole: bool) -> Callable[[Node], Node] | None:
    """What one use of a variable may do to the literal in it, which may be the `whole` object."""
    text, start = code.text, variable[0]
    path, end = _path(text, variable[1])
    is_assigned = _ASSIGNMENT.match(text, end)
    if not path and _is_merged(text, start, end):
        return _merged
    if (not path and (is_whole or not text.startswith(".", end))) or (path[:1] in _NAMES and not is_assigned):
        return None
    raw = code.assigned((start, end)) if is_assigned else None
    value = code.read(raw) if raw else _UNKNOWN
    if isinstance(inline.document, AssembledDocument):
        value = inline.document.gathered(value)
    return partial(_overwritten, path, value)


def _at(literal: Collection, change: Callable[[Node], Node], node: Node) -> Node:
    if not isinstance(node, Collection):
        return node
    if node.parsed is literal:
        return change(node)
    return node.with_entries(entry.with_value(_at(literal, change, entry.value)) for entry in node.entries)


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


def _overwritten(path: tuple[str | None, ...], value: Node, node: Node) -> Node:
    if not path:
        return value
    if isinstance(node, Sequence) and path[0] is None:
        return node.with_entries(item.with_value(_overwritten(path[1:], value, item.value)) for item in node.entries)
    if isinstance(node, Mapping) and path[0]:
        return node.with_field(path[0], _overwritten(path[1:], value, node.get(path[0]) or Mapping()))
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
    return node.with_entries([Entry(SPREAD, _UNKNOWN), *entries] if node.parsed in open_ended else entries)
