"""Writes changed trees in bracketed notations: JSON, flow YAML, and the literals of programming languages."""

from __future__ import annotations

import json
import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from kubefix.syntax.text import Edit, apply_edits, indentation, line_start, newline_of
from kubefix.tree.nodes import NOWHERE, SPREAD, Collection, Entry, Mapping, Node, Opaque, Scalar, Value

Span = tuple[int, int]
_COMMA = re.compile(r"\s*,")
_BLANKS = re.compile(r"[ \t]*")


class Look(NamedTuple):
    """How a collection is laid out. A new collection takes the look of the one that holds it."""

    multiline: bool
    padding: str  # inside the brackets of a one-line mapping
    gap: str  # after a comma on one line
    comma: str
    last_comma: bool
    key: str  # a key as written here, to imitate
    separator: str
    notation: str = ""  # for a language that has several


class _Cell(NamedTuple):
    lead: str  # the line breaks, comments and indentation before an entry
    body: str
    comment: str


class BraceWriter:
    """Spells new text as JSON does. Other notations override the methods that are not private."""

    comma_ends_lines = True

    def __init__(self, text: str, comments: list[Span], root: Node) -> None:
        """`root` is the changed tree, and `comments` are the spans of the comments in `text`, in order."""
        self.text = text
        self.newline = newline_of(text)
        self._root = root
        self._comments = comments
        self._comment_from = dict(comments)
        self._comment_to = {end: start for start, end in comments}

    def scalar(self, value: Value, look: Look, replaced: str) -> str:
        """A new scalar. `replaced` is the text that stood in its place, if any."""
        return json.dumps(value, ensure_ascii=False)

    def key(self, key: str, look: Look) -> str:
        return json.dumps(key, ensure_ascii=False)

    def reused(self, node: Scalar | Opaque, look: Look) -> str:
        """A parsed scalar or expression in a new place."""
        return self.text[node.start : node.end]

    def interior(self, node: Collection) -> int:
        """The offset just past a parsed collection's opening bracket."""
        return self.text.index("{" if isinstance(node, Mapping) else "[", node.start) + 1

    def written(self, node: Collection) -> tuple[Entry, ...]:
        """A parsed collection's entries as they stand in the text."""
        return node.entries

    def is_bracketed(self, node: Collection | Entry) -> bool:
        """Whether a parsed collection or entry is in this notation, so that its text can be reused."""
        return True

    def look_for(self, node: Collection, look: Look) -> Look:
        """The look of a changed or new collection, as far as its notation allows."""
        return look

    def brackets(self, node: Collection, look: Look) -> tuple[str, str]:
        return ("{", "}") if isinstance(node, Mapping) else ("[", "]")

    def keeps_its_key(self, parsed: Entry, look: Look) -> bool:
        """Whether a parsed entry's key and separator may stand as they are in a collection with this look."""
        return True

    def reindented(self, text: str, old: str, new: str) -> str:
        """Text of several lines, moved from one indentation to another."""
        return text if old == new else re.sub(rf"\n{old}(?![\r\n])", "\n" + new, text)

    def write(self, node: Node, indent: str, look: Look | None = None, replaced: str = "") -> str:
        """The text of a node that starts on a line with this indentation."""
        look = look or Look(False, "", " ", ",", False, "", ": ")
        if isinstance(node, Scalar | Opaque):
            if node.start != NOWHERE:
                return self.reindented(self.reused(node, look), indentation(self.text, node.start), indent)
            return node.text if isinstance(node, Opaque) else self.scalar(node.value, look, replaced)
        parsed = node.parsed
        if parsed is node and self.is_bracketed(node):
            return self.reindented(self.text[node.start : node.end], indentation(self.text, node.start), indent)
        if parsed and self.written(parsed) and self.is_bracketed(parsed):
            old_indent = indentation(self.text, parsed.start)
            return self.reindented(self._changed(node, parsed, old_indent, look), old_indent, indent)
        model = node.styled_like
        if model and self.written(model) and self.is_bracketed(model):
            look = self._look(model, look)
        return self._new(node, indent, self.look_for(node, look))

    def _changed(self, node: Collection, parsed: Collection, indent: str, outer: Look) -> str:
        written = self.written(parsed)
        look = self.look_for(node, self._look(parsed, outer))
        inner = indentation(self.text, written[0].start if look.multiline else written[-1].start)
        if tuple(entry.parsed for entry in node.entries) == written:
            bodies = (self._cell(entry, inner, look, in_place=True).body for entry in node.entries)
            edits = (
                Edit(old.start - parsed.start, old.end - parsed.start, new)
                for old, new in zip(written, bodies, strict=True)
            )
            return apply_edits(self.text[parsed.start : parsed.end], edits)
        # The first entry may share the bracket's line, with the others aligned below it.
        below = [line_start(self.text, entry.start) + len(inner) == entry.start for entry in written[1:]]
        is_hanging = not look.multiline and bool(below) and all(below)
        cells: list[_Cell] = []
        dropped = [entry for entry in written if entry not in self._kept]
        for entry in node.entries:
            while dropped and entry.parsed and dropped[0].start < entry.start:
                cells += self._orphans(dropped.pop(0), inner)
            cell = self._cell(entry, inner, look, in_place=entry.parsed in written)
            is_crowded = is_hanging and cells and "\n" not in cell.lead
            cells.append(cell._replace(lead=self.newline + inner) if is_crowded else cell)
        cells += (cell for entry in dropped for cell in self._orphans(entry, inner))
        opening_end = self._comment_after(self.interior(parsed))
        opening = self.text[parsed.start : opening_end]
        closing = self.text[self._trail(written[-1])[1] : parsed.end]
        first_lead = self.text[opening_end : written[0].start] if not look.multiline else ""
        return opening + self._joined(cells, look, first_lead, inner, closing, indent)

    def _new(self, node: Collection, indent: str, look: Look) -> str:
        is_mapping = isinstance(node, Mapping)
        opening, closing = self.brackets(node, look)
        parsed = node.parsed
        inner = indent + self._step
        comments = self._comments_in(parsed.start, parsed.end) if parsed and not parsed.entries else []
        cells = [_Cell(self.newline + inner, "", self.text[start:end]) for start, end in comments]
        if not node.entries and not cells:
            return opening + closing
        if not is_mapping and all(isinstance(entry.value, Scalar) and not entry.parsed for entry in node.entries):
            look = look._replace(multiline=False)
        if not look.multiline:
            look = look._replace(last_comma=False)
        cells += (self._cell(entry, inner if look.multiline else indent, look, False) for entry in node.entries)
        padding = look.padding if is_mapping else ""
        closing = (self.newline + indent if look.multiline else padding) + closing
        return opening + self._joined(cells, look, padding, inner, closing, indent)

    def _joined(self, cells: list[_Cell], look: Look, first_lead: str, inner: str, closing: str, indent: str) -> str:
        last = max((index for index, cell in enumerate(cells) if cell.body), default=-1)
        parts: list[str] = []
        after_comment = False
        for index, (lead, body, comment) in enumerate(cells):
            if "\n" not in lead:
                lead = self.newline + inner if after_comment else lead if index else first_lead
            shares_line = index < last and "\n" not in cells[index + 1].lead and not comment
            comma = "," if shares_line else look.comma if index < last or look.last_comma else ""
            parts += (lead, body, comma if body else "", comment)
            after_comment = bool(comment) and not comment.endswith("*/")
        if after_comment and "\n" not in closing:
            closing = self.newline + indent + closing.lstrip()
        return "".join(parts) + closing

    def _cell(self, entry: Entry, indent: str, look: Look, in_place: bool) -> _Cell:
        lead = self.newline + indent if look.multiline else look.gap
        parsed = entry.parsed
        if parsed is None or not self.is_bracketed(parsed):
            return _Cell(lead, self._head(entry, look) + self.write(entry.value, indent, look), "")
        old_indent = indentation(self.text, parsed.start)
        old_lead = self.text[self._lead_start(parsed) : parsed.start]
        if in_place:
            lead, indent = old_lead if old_lead or look.multiline else lead, old_indent
        elif old_lead.strip():
            lead = self.reindented(old_lead, old_indent, indent)
        old_value = self.text[parsed.value_start : parsed.end]
        if entry.value is parsed.value:
            value = self.reindented(old_value, old_indent, indent)
        else:
            value = self._new_value(entry.value, parsed, indent, look)
        is_shorthand = parsed.key_end > parsed.value_start
        if not self.keeps_its_key(parsed, look) or (is_shorthand and value != old_value):
            head = self._head(entry, look)
        elif entry.key == parsed.key:
            head = self.text[parsed.start : parsed.value_start]
            if entry.key and value and not old_value:
                head = head[: parsed.key_end - parsed.start] + look.separator
        elif entry.key and parsed.key and old_value and parsed.key_end < parsed.value_start:
            renamed = self.key(entry.key, look._replace(key=self.text[parsed.start : parsed.key_end]))
            head = renamed + self.text[parsed.key_end : parsed.value_start]
        else:
            head = self._head(entry, look)
        return _Cell(lead, self.reindented(head, old_indent, indent) + value, self._trail(parsed)[0])

    def _new_value(self, value: Node, parsed: Entry, indent: str, look: Look) -> str:
        """Brackets and casts around the old value stay around one of the same type."""
        old = parsed.value
        if type(value) is not type(old) or not parsed.value_start <= old.start <= old.end <= parsed.end:
            return self.write(value, indent, look, self.text[parsed.value_start : parsed.end])
        old_indent = indentation(self.text, parsed.start)
        inner = self.write(value, indentation(self.text, old.start), look, self.text[old.start : old.end])
        wrapped = self.text[parsed.value_start : old.start] + inner + self.text[old.end : parsed.end]
        return self.reindented(wrapped, old_indent, indent)

    def _head(self, entry: Entry, look: Look) -> str:
        return "" if entry.key is None or entry.key == SPREAD else self.key(entry.key, look) + look.separator

    def _orphans(self, dropped: Entry, indent: str) -> Iterator[_Cell]:
        """The comments of a dropped entry, apart from those that leave with a moved part of it."""
        moved = [(self._lead_start(e), self._trail(e)[1]) for e in self._kept if dropped.start < e.start < dropped.end]
        for start, end in self._comments_in(self._lead_start(dropped), self._trail(dropped)[1]):
            if not any(first <= start < last for first, last in moved):
                yield _Cell(self.newline + indent, "", self.text[start:end])

    def _look(self, node: Collection, outer: Look) -> Look:
        written = self.written(node)
        lead = self.text[self.interior(node) : written[0].start]
        multiline = "\n" in lead
        commas = [_COMMA.match(self.text, entry.end) for entry in written]
        look = outer._replace(multiline=multiline, last_comma=commas[-1] is not None)
        if multiline:
            look = look._replace(comma="," if self.comma_ends_lines or commas[0] else "")
        else:
            look = look._replace(comma=",")
            if isinstance(node, Mapping):
                look = look._replace(padding=lead if lead.isspace() else "")
            if commas[0] and len(written) > 1:
                look = look._replace(gap=" " if self.text[commas[0].end()].isspace() else "")
        for entry in written:
            separator = re.sub(" +", " ", self.text[entry.key_end : entry.value_start])
            if entry.key not in (None, SPREAD) and separator.strip() in (":", "=") and "\n" not in separator:
                gap = look.gap if len(written) > 1 else " " if separator.endswith(" ") else look.gap
                return look._replace(key=self.text[entry.start : entry.key_end], separator=separator, gap=gap)
        return look

    def _lead_start(self, entry: Entry) -> int:
        """Where the white space and the comments on lines of their own before an entry begin."""
        position = entry.start
        while True:
            while position and self.text[position - 1].isspace() and position not in self._comment_to:
                position -= 1
            start = self._comment_to.get(position)
            if start is None or self.text[line_start(self.text, start) : start].strip():
                return position
            position = start

    def _trail(self, entry: Entry) -> tuple[str, int]:
        """The comment after an entry with the blanks before it, and where the entry's text ends."""
        position = self._comment_after(entry.end)
        comment = self.text[entry.end : position]
        if comma := _COMMA.match(self.text, position):
            position = self._comment_after(comma.end())
            comment += self.text[comma.end() : position]
        return comment, position

    def _comment_after(self, position: int) -> int:
        blanks = _BLANKS.match(self.text, position)
        return self._comment_from.get(blanks.end() if blanks else position, position)

    def _comments_in(self, start: int, end: int) -> list[Span]:
        return self._comments[bisect_left(self._comments, (start,)) : bisect_left(self._comments, (end,))]

    @cached_property
    def _step(self) -> str:
        """One level of indentation."""
        for match in re.finditer(r"^([ \t]*)\S.*[{\[(]\r?\n\1([ \t]+)\S", self.text, re.MULTILINE):
            return match[2]
        return "  "

    @cached_property
    def _kept(self) -> set[Entry]:
        """The parsed entries that the changed tree still holds, down to those that did not change."""
        kept = set()
        pending = [self._root]
        while pending:
            node = pending.pop()
            if isinstance(node, Collection) and node.parsed is not node:
                for entry in node.entries:
                    if entry.parsed:
                        kept.add(entry.parsed)
                    pending.append(entry.value)
        return kept
