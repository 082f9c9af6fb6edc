"""Builds the tree of one YAML document from the C parser's events."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cached_property
from typing import Any

from _ruamel_yaml import CParser
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.events import (
    AliasEvent,
    DocumentStartEvent,
    MappingEndEvent,
    MappingStartEvent,
    ScalarEvent,
    SequenceEndEvent,
)

from kubefix.syntax.document import ParseError
from kubefix.syntax.text import line_start
from kubefix.syntax.yaml.masks import UNMASK, mask_misread, mask_refused
from kubefix.syntax.yaml.scalars import resolve
from kubefix.tree.nodes import SPREAD, Collection, Entry, Mapping, Node, Scalar, Sequence

MAX_DEPTH = 128
MAX_ENTRIES = 3_000_000  # lines, fields and list items in one file
# What adds a node, with how many it counts as. An empty document takes time and memory too.
_ENTRY_SIGNS = {"\n": 1, ",": 1, ",\n": -1, ",\r": -1, "[": 1, "{": 1, "- -": 2, "\n---": 10, "\n...": 10, "}{": 10}
MAX_ALIASED_NODES = 1_000_000
MAX_ALIASED_PER_CHARACTER = 20
_CHARACTERS_PER_NODE = 100  # a long string counts as many nodes
_TOO_DEEP = f"nesting is deeper than the limit of {MAX_DEPTH} levels"
MERGE = "<<"
# The parser refuses these characters or takes them for line breaks, and knows no surrogate pairs.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
_SURROGATE_ESCAPE = re.compile(r"(?<=\\u)[dD](?=[89a-fA-F][0-9a-fA-F]{2})")
_HASH = re.compile(r"(?<![^\s,\[\]{}'\"])#")
_REST_OF_LINE = re.compile(r"[^\r\n]*")
# An anchor and a tag, with the comments between them and their node.
PROPERTIES = re.compile(r"(?:[&!][^\s,\[\]{}]*(?:\s|#[^\n]*)*)*")


def readable(text: str) -> str:
    """Text of the same length that the parser takes."""
    return _UNPRINTABLE.sub("_", _SURROGATE_ESCAPE.sub("e", text) if "\\u" in text else text)


def check_size(text: str) -> None:
    """Counting signs refuses at once what would take a gigabyte as a tree."""
    if len(text) > MAX_ENTRIES // 3 and sum(text.count(sign) * n for sign, n in _ENTRY_SIGNS.items()) > MAX_ENTRIES:
        raise ParseError(f"it has more than the limit of {MAX_ENTRIES:,} lines, fields and items", 0)


def past_properties(text: str, start: int = 0) -> int:
    match = PROPERTIES.match(text, start)
    return match.end() if match else start


class Parsed:
    """A document's tree, and what the tree leaves out about its spelling."""

    def __init__(self, text: str) -> None:
        check_size(text)
        self.text = text
        clean = readable(text)
        view = mask_misread(clean)
        try:
            self._read(view, is_masked=view != clean)
        except ParseError as error:
            if "limit of" in str(error) or (masked := mask_refused(view)) == view:
                raise
            self._read(masked, is_masked=True)

    def _read(self, view: str, is_masked: bool) -> None:
        self.anchored: set[Node] = set()
        self.in_flow: set[Collection] = set()
        # Mappings with merge keys or duplicate keys, whose entries differ from those in the text.
        self.as_written: dict[Collection, tuple[Entry, ...]] = {}
        self.literal_ends: list[int] = []  # of quoted and block scalars
        self._hashes: list[tuple[int, int]] = []
        self._anchors: dict[str, Node] = {}
        self._extents: dict[Node, tuple[int, int]] = {}
        self._aliased = 0
        self._has_explicit_keys = "? " in view
        self.root: Node = Scalar(None, 0, 0)
        parser = CParser(view)
        self._next = (lambda: _unmasked(parser.get_event())) if is_masked else parser.get_event
        try:
            self._document()
        except MarkedYAMLError as error:
            mark: Any = error.problem_mark
            cause = " ".join(part for part in (error.problem, error.context) if part)
            raise ParseError(_plainly(cause, view, mark.index), min(mark.index, len(view.rstrip()))) from None
        except YAMLError as error:
            raise ParseError(str(error).split("\n")[0], 0) from None
        finally:
            parser.dispose()
            del self._next

    @cached_property
    def comments(self) -> list[tuple[int, int]]:
        spans: list[tuple[int, int]] = []
        if "#" not in self.text:
            return spans
        for match in _HASH.finditer(self.text):
            start = match.start()
            index = bisect_right(self._hashes, (start, len(self.text)))
            if (index and start < self._hashes[index - 1][1]) or (spans and start < spans[-1][1]):
                continue
            rest = _REST_OF_LINE.match(self.text, start)
            spans.append((start, rest.end() if rest else start))
        return spans

    @cached_property
    def flow_entries(self) -> set[Entry]:
        return {entry for node in self.in_flow for entry in self.as_written.get(node, node.entries)}

    def stays_in_flow(self, node: Collection) -> bool:
        """Whether a changed or copied collection keeps its brackets. One that was empty takes the style around it."""
        model = node.parsed or node.styled_like
        return model is not None and model in self.in_flow and bool(self.as_written.get(model, model.entries))

    def _document(self) -> None:
        self._next()
        if type(self._next()) is DocumentStartEvent:
            self.root = self._node(self._next(), 0)[0]
            self._next()
            event = self._next()
            if type(event) is DocumentStartEvent:
                raise ParseError("a document must start with ---", event.start_mark.index)

    def _node(self, event: Any, depth: int) -> tuple[Node, int, int]:
        """A node with the span that it takes up here."""
        kind = type(event)
        start = event.start_mark.index
        node: Node
        if kind is ScalarEvent:
            node = self._scalar(event, start)
        elif kind is AliasEvent:
            return self._alias(event, depth), start, event.end_mark.index
        elif depth >= MAX_DEPTH:
            raise ParseError(_TOO_DEEP, start)
        else:
            node = self._mapping(event, depth + 1) if kind is MappingStartEvent else self._sequence(event, depth + 1)
            if event.flow_style:
                self.in_flow.add(node)
        if event.anchor:
            self._anchors[event.anchor] = node
            self.anchored.add(node)
        return node, start, node.end

    def _scalar(self, event: Any, start: int) -> Scalar:
        text, style, end = event.value, event.style, event.end_mark.index
        if not style:
            if "#" in text:
                self._hashes.append((past_properties(self.text, start), end))
            return Scalar(resolve(text) if event.implicit[0] or _is_typed(event) else text, start, end)
        body = head = past_properties(self.text, start)
        if style in "|>":
            body = self.text.find("\n", head, end) + 1 or end
            if "+" not in self.text[head:body].partition("#")[0]:
                end = start + len(self.text[start:end].rstrip())
        self.literal_ends.append(end)
        if "#" in text:
            self._hashes.append((body, end))
        return Scalar(text, start, end)

    def _mapping(self, opening: Any, depth: int) -> Mapping:
        entries = []
        keys = set()
        next_event = self._next
        end = 0
        while type(event := next_event()) is not MappingEndEvent:
            start, key_end = event.start_mark.index, event.end_mark.index
            if type(event) is ScalarEvent and not event.anchor and "#" not in event.value:
                key = event.value
            else:
                name = self._node(event, depth)[0]
                if not isinstance(name, Scalar):
                    is_template = self.text.startswith("{{", start - 1)
                    raise ParseError("`{{` starts a template" if is_template else "a key must be a string", start)
                key = str(name.value)
            if self._has_explicit_keys and self.text.startswith("? ", start - 2):
                start -= 2  # `? key`, as libraries write a long key
            value, value_start, end = self._node(next_event(), depth)
            keys.add(key)
            entries.append(Entry(key, value, start, key_end, value_start, end))
        mapping = Mapping(entries, opening.start_mark.index, event.end_mark.index if opening.flow_style else end)
        if len(keys) < len(entries) or MERGE in keys:
            self.as_written[mapping] = mapping.entries
            mapping.entries = _effective(mapping.entries)
        return mapping

    def _sequence(self, opening: Any, depth: int) -> Sequence:
        entries = []
        end = 0
        while type(event := self._next()) is not SequenceEndEvent:
            value, start, end = self._node(event, depth)
            entries.append(Entry(None, value, start, start, start, end))
        return Sequence(entries, opening.start_mark.index, event.end_mark.index if opening.flow_style else end)

    def _alias(self, event: Any, depth: int) -> Node:
        node, start = self._anchors.get(event.anchor), event.start_mark.index
        if node is None:
            raise ParseError("an alias refers to no earlier anchor of its document", start)
        size, height = self._extent(node)
        self._aliased += size
        if self._aliased > (limit := min(MAX_ALIASED_NODES, MAX_ALIASED_PER_CHARACTER * len(self.text))):
            raise ParseError(f"aliases expand past the limit of {limit:,} nodes for this document", start)
        if depth + height > MAX_DEPTH:
            raise ParseError(_TOO_DEEP, start)
        return node

    def _extent(self, node: Node) -> tuple[int, int]:
        """How many nodes and levels this one has with its aliases written out."""
        if not isinstance(node, Collection):
            return 1 + (node.end - node.start) // _CHARACTERS_PER_NODE, 0
        if node not in self._extents:
            sizes, heights = zip((0, 0), *(self._extent(entry.value) for entry in node.entries), strict=True)
            self._extents[node] = 1 + sum(sizes), 1 + max(heights)
        return self._extents[node]


def _plainly(cause: str, text: str, position: int) -> str:
    """The parser's complaint, or its cause where that is a character which an editor does not show."""
    if "cannot start any token" in cause:
        is_tab = text.startswith("\t", position)
        return "YAML takes spaces here, not a tab" if is_tab else "a value that starts with `, @ or % needs quotes"
    nearby = text[line_start(text, max(0, line_start(text, position) - 1)) : position]
    return f"{cause}, after a no-break space" if "\xa0" in nearby else cause


def _unmasked(event: Any) -> Any:
    if type(event) is ScalarEvent:
        event.value = event.value.translate(UNMASK)
    return event


def _is_typed(event: Any) -> bool:
    return str(event.tag).endswith((":int", ":float", ":bool", ":null"))


def merged_mappings(entry: Entry) -> list[Mapping]:
    """The mappings that a `<<` entry brings in, the strongest first."""
    values = [item.value for item in entry.value.entries] if isinstance(entry.value, Sequence) else [entry.value]
    return [value for value in values if isinstance(value, Mapping)] if entry.key == MERGE else []


def _effective(written: tuple[Entry, ...]) -> tuple[Entry, ...]:
    """The last of duplicate keys wins, and a mapping's own keys win over merged ones."""
    winners = {entry.key: entry for entry in written if not merged_mappings(entry)}
    entries = []
    for entry in written:
        if winners.get(entry.key) is entry or entry.key == SPREAD:
            entries.append(entry)
        for inherited in (field for mapping in merged_mappings(entry) for field in mapping.entries):
            if inherited.key not in winners:
                winners[inherited.key] = inherited
                entries.append(inherited)
    return tuple(entries)
