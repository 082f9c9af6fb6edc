"""Lays a changed tree out as block YAML: a list of pieces, each with the source lines that it stands for."""

from __future__ import annotations

from bisect import bisect_left
from typing import NamedTuple

from kubefix.syntax.text import column, indentation, line_start, next_line
from kubefix.syntax.yaml.flow import FlowWriter, split_properties, without_anchor
from kubefix.syntax.yaml.lines import Lines
from kubefix.syntax.yaml.literals import header_comment, literal, relined, with_comment
from kubefix.syntax.yaml.parse import Parsed
from kubefix.syntax.yaml.scalars import spell
from kubefix.syntax.yaml.unwrap import unwrapped
from kubefix.tree.nodes import NOWHERE, SPREAD, Collection, Entry, Node, Opaque, Scalar, Sequence


class Piece(NamedTuple):
    """Whole lines of the result. `start` and `end` frame the source lines that they replace, if any."""

    text: str
    start: int = NOWHERE
    end: int = NOWHERE
    column: int = 0


class BlockWriter:
    def __init__(self, lines: Lines, parsed: Parsed, root: Node) -> None:
        self.lines = lines
        self.text = lines.text
        self.parsed = parsed
        self.flow = FlowWriter(lines.text, parsed, root)
        self.pieces: list[Piece] = []

    def is_block(self, node: Node | Collection | None) -> bool:
        """Whether a node is a parsed collection in block style."""
        return isinstance(node, Collection) and node not in self.parsed.in_flow

    def column_of(self, node: Collection) -> int:
        first = self.flow.written(node)[0]
        return column(self.text, self._start(first))

    def collection(self, node: Collection, prefix: str) -> None:
        """Lays out the entries. `prefix` opens the first line, and may hold the dashes of enclosing items."""
        model = node.copy_of
        if model and self.is_block(model) and (span := self.lines.copied(model.start, model.end)):
            old = self.column_of(model)
            self._add(self.lines.shifted_value(self.text[span[0] : span[1]], old, len(prefix) - old), prefix)
            return
        for entry in self.flow.written(node) if node.parsed is node else node.entries:
            parsed = entry.parsed
            if parsed and (parsed.key is None) == (entry.key is None) and not self.flow.is_bracketed(parsed):
                self._existing(entry, parsed, prefix)
            else:
                self._new(entry, prefix)
            prefix = " " * len(prefix)

    def _existing(self, entry: Entry, parsed: Entry, prefix: str) -> None:
        start, value = self._start(parsed), entry.value
        head_end = start + 1 if parsed.key is None else self.lines.colon(parsed.key_end) + 1
        is_alias = parsed.value_start != parsed.value.start
        old = parsed.value if isinstance(parsed.value, Collection) and self.is_block(parsed.value) else None
        name = self.text[start : parsed.key_end] if parsed.key else ""
        rest = start + len(name)
        if entry.key != parsed.key and entry.key:
            name = "? " * name.startswith("? ") + spell(entry.key, name.removeprefix("? "))
        if value is parsed.value or (isinstance(value, Opaque) and value.start == parsed.value.start):
            self._reuse(start, name + self.text[rest : parsed.end], parsed.end, prefix, is_whole=True)
        elif old is None or is_alias:
            self._replace_value(entry, parsed, name + self.text[rest:head_end], head_end, prefix)
        else:
            first = self._start(self.flow.written(old)[0])
            depth = self.column_of(old) - column(self.text, start)
            if line_start(self.text, first) <= start:  # the item's first field shares the dash's line
                self._nested(entry, prefix + self.text[start:first])
            elif self._is_inline(value):
                self._reuse(start, f"{name}{self.text[rest:head_end]} {self._inline(value, prefix)}", head_end, prefix)
            else:
                assert isinstance(value, Collection)
                end = old.start + 1 if old.start < first else head_end  # past an anchor or a tag
                self._reuse(start, name + self.text[rest:end], end, prefix)
                depth = depth if type(value) is type(old) else self._step(value)
                self.collection(value, " " * (len(prefix) + depth))

    def _replace_value(self, entry: Entry, parsed: Entry, head: str, head_end: int, prefix: str) -> None:
        """An entry whose old value was a scalar, an alias or a flow collection."""
        start, value = self._start(parsed), entry.value
        old_text = self.text[parsed.value_start : parsed.end]
        gap = self.text[head_end : parsed.value_start]
        if self._is_inline(value):
            inline = relined(old_text, parsed.value, value, self.lines.newline)
            if inline is None:
                inline = self._inline(value, indentation(self.text, parsed.value_start), old_text)
                inline = with_comment(inline, header_comment(old_text))
            self._reuse(start, head + (gap or " ") + inline, parsed.end, prefix, is_whole=True)
            return
        assert isinstance(value, Collection)
        if entry.key is None:
            self._nested(entry, prefix + "- ")
            return
        if (text := unwrapped(old_text, value)) is not None:
            self._reuse(start, head + text, parsed.end, prefix, is_whole=True)
            return
        # The old value goes from the key's line. Its further lines are dropped like any others.
        end = min(parsed.end, next_line(self.text, head_end))
        index = bisect_left(self.parsed.comments, (head_end,))
        for comment, _ in self.parsed.comments[index : index + 1]:
            end = min(end, comment)
        self._reuse(start, head, head_end + len(self.text[head_end:end].rstrip()), prefix)
        self.collection(value, " " * (len(prefix) + self._step(value)))

    def _new(self, entry: Entry, prefix: str) -> None:
        value = entry.value
        if entry.key == SPREAD:
            self._add(prefix + self._inline(value, prefix) + self.lines.newline, prefix)
        elif entry.key is None:
            self._nested(entry, prefix + "- ")
        elif self._is_inline(value):
            self._add(f"{prefix}{spell(entry.key)}: {self._inline(value, prefix)}{self.lines.newline}", prefix)
        else:
            assert isinstance(value, Collection)
            self._add(f"{prefix}{spell(entry.key)}:{self.lines.newline}", prefix)
            self.collection(value, " " * (len(prefix) + self._step(value)))

    def _nested(self, item: Entry, prefix: str) -> None:
        """An item's value, on the line of its dash."""
        if isinstance(item.value, Collection) and not self._is_inline(item.value):
            self.collection(item.value, prefix)
        else:
            self._add(prefix + self._inline(item.value, prefix[:-2]) + self.lines.newline, prefix)

    def _is_inline(self, node: Node) -> bool:
        return not isinstance(node, Collection) or not node.entries or self.parsed.stays_in_flow(node)

    def _inline(self, node: Node, prefix: str, replaced: str = "") -> str:
        """The text of a value whose key or dash stands after `prefix`."""
        if isinstance(node, Collection):
            return self.flow.write(node, " " * len(prefix))
        if node.start != NOWHERE:
            text = without_anchor(self.text[node.start : node.end]) or "null"
            is_block = split_properties(text)[1].startswith(("|", ">"))
            if isinstance(node, Opaque) or (is_block and "\n" in str(node.value) and not replaced):
                return self._moved(node, text, prefix)
            if "\n" not in text:
                return text
        if isinstance(node, Opaque):
            return node.text
        properties, old = split_properties(replaced)
        is_long = "\n" in str(node.value) and not (old.startswith('"') and "\\n" in old)
        block = is_long and literal(node.value, " " * (len(prefix) + self.lines.step), self.lines.newline)
        return properties + (block or spell(node.value, old))

    def _moved(self, node: Scalar | Opaque, text: str, prefix: str) -> str:
        line = self.lines.view[line_start(self.text, node.start) : node.start]
        is_item = line.strip() and not line.strip(" -")
        old = line.rindex("-") if is_item else len(line) - len(line.lstrip(" -"))
        if text.lstrip(" ").startswith(("\r", "\n")):
            return self.lines.shifted_value(" " * old + text, old, len(prefix) - old).lstrip(" ")
        return self.lines.shifted(" " * old + text, old, len(prefix) - old)[len(prefix) :]

    def _step(self, node: Node) -> int:
        return self.lines.list_step if isinstance(node, Sequence) else self.lines.step

    def _start(self, parsed: Entry) -> int:
        return self.lines.dash(parsed.start) if parsed.key is None else parsed.start

    def _add(self, text: str, prefix: str) -> None:
        self.pieces.append(Piece(text, column=len(prefix)))

    def _reuse(self, start: int, body: str, end: int, prefix: str, is_whole: bool = False) -> None:
        """Adds the source lines of the entry at `start`, with `body` for its text up to `end`."""
        text, lines = self.text, self.lines
        first = line_start(text, start)
        old, distance = start - first, len(prefix) - (start - first)
        lead_start = lines.lead(first, self._floor(first))
        last = end if text[end - 1] == "\n" else next_line(text, end)
        last = lines.boundary(last, old if is_whole else -1)
        own = lines.shifted(" " * old + body + text[end:last], old, distance)
        if lines.view[first:start] == prefix:
            own = text[first:start] + own[len(prefix) :]
        elif lines.view[first:start].strip() or prefix.strip():
            own = prefix + own[len(prefix) :]
        lead = lines.shifted(text[lead_start:first], len(indentation(lines.view, start)), distance)
        self.pieces.append(Piece(lead + own, lead_start, last, len(prefix)))

    def _floor(self, line: int) -> int:
        """The first line after the last value before this line: a block scalar's lines can look like comments."""
        index = bisect_left(self.parsed.literal_ends, line + 1)
        end = self.parsed.literal_ends[index - 1] if index else self.parsed.root.start
        return line if end >= line else next_line(self.text, end - 1 if index else end)
