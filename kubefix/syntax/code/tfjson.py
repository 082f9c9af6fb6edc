"""Terraform's JSON notation, as cdktf writes it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from kubefix.syntax.braces import BraceWriter, Span
from kubefix.syntax.code.blocks import Attribute, Block, TerraformReader
from kubefix.syntax.code.reader import Member
from kubefix.syntax.code.strings import Escaping, Fill, Hole, Quoted, backslashed
from kubefix.syntax.yaml.parse import Parsed
from kubefix.tree.nodes import Collection, Entry, Mapping, Node, Scalar, Sequence, text_at

_ESCAPING = Escaping((*backslashed('"').spellings, ("${", "$${"), ("%{", "%%{")), has_backslashes=True)
_TEMPLATE = re.compile(r"\$\$\{|%%\{|(\$\{|%\{~?\s*(\w+))")
_FILLS = {"if": Fill.OPEN, "for": Fill.OPEN, "else": Fill.ELSE, "endif": Fill.CLOSE, "endfor": Fill.CLOSE}
_LABELS = {"resource": 2, "data": 2, "module": 1, "provider": 1, "output": 1, "variable": 1}
_COMMENT = "//"


class TerraformJson(TerraformReader):
    around_expression = ("", "")

    def parse(self, view: str) -> None:
        root = Parsed(view.replace("\t", " ")).root
        pending = [root]
        while pending:
            node = pending.pop()
            if isinstance(node, Mapping):
                self.mappings[node.start, node.end] = node
            if isinstance(node, Collection):
                pending += (entry.value for entry in reversed(node.entries))
            elif view.startswith('"', node.start):
                body = node.start + 1, node.end - 1
                self.strings.append(Quoted.of(view, (node.start, node.end), body, _ESCAPING, _holes(view, body)))
        self.blocks = [block for entry in _fields(root) for block in _blocks(str(entry.key), (), entry)]

    def span(self, raw: Node) -> Span:
        return raw.start, raw.end

    def fields(self, raw: Node) -> Iterable[Member] | None:
        return map(_member, raw.entries) if isinstance(raw, Mapping) else None

    def items(self, raw: Node) -> Iterable[Member] | None:
        return map(_member, raw.entries) if isinstance(raw, Sequence) else None

    def scalar(self, raw: Node) -> Node | None:
        is_template = isinstance(raw, Scalar) and any(_holes(self.text, (raw.start, raw.end)))
        return raw if isinstance(raw, Scalar) and not is_template else None

    def writer(self, root: Node) -> BraceWriter:
        return BraceWriter(self.text, [], root)


def _member(entry: Entry) -> Member:
    return Member(entry.key, (entry.start, entry.end), entry.key_end, entry.value_start, entry.value)


def _holes(text: str, body: Span) -> Iterator[Hole]:
    position = body[0]
    while match := _TEMPLATE.search(text, position, body[1]):
        position, depth = match.end(), int(bool(match[1]))
        while depth and position < body[1]:
            depth += {"{": 1, "}": -1}.get(text[position], 0)
            position += 1
        if match[1]:
            yield Hole(match.start(), position, _FILLS.get(match[2], Fill.VALUE))


def _fields(node: Node) -> list[Entry]:
    """At each level, a list of mappings may stand for one."""
    if isinstance(node, Sequence):
        return [field for item in node.entries for field in _fields(item.value)]
    return [entry for entry in node.entries if entry.key != _COMMENT] if isinstance(node, Mapping) else []


def _blocks(kind: str, labels: tuple[str, ...], entry: Entry) -> Iterator[Block]:
    fields = _fields(entry.value)
    if len(labels) < _LABELS.get(kind, 0):
        for field in fields:
            yield from _blocks(kind, (*labels, str(field.key)), field)
    else:
        attributes = {
            str(field.key): Attribute(
                (field.start, field.key_end), (field.value_start, field.end), text_at(field.value)
            )
            for field in fields
        }
        yield Block(kind, labels, (entry.start, entry.end), attributes)
