"""Terraform's JSON notation, as cdktf writes it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from kubefix.syntax.braces import BraceWriter, Span
from kubefix.syntax.code.blocks import QUOTED, Attribute, HclBlock, TerraformCode
from kubefix.syntax.code.parsed import Member
from kubefix.syntax.code.strings import Effect, Interpolation, Quoted
from kubefix.syntax.yaml.parse import Parsed
from kubefix.tree.nodes import Collection, Entry, Mapping, Node, Scalar, Sequence, text_at

_TEMPLATE = re.compile(r"\$\$\{|%%\{|(\$\{|%\{~?\s*(\w+))")
_EFFECTS = {"if": Effect.OPEN, "for": Effect.OPEN, "else": Effect.ELSE, "endif": Effect.CLOSE, "endfor": Effect.CLOSE}
_LABELS = {"resource": 2, "data": 2, "module": 1, "provider": 1, "output": 1, "variable": 1}
_COMMENT = "//"


class TerraformJson(TerraformCode):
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
            elif quoted := self.quoted(node):
                self.strings.append(quoted)
                values = (
                    (start + 2, end - 1) for start, end, effect in quoted.interpolations if effect is Effect.VALUE
                )
                self.escaped.update(span for span in values if view.find("apiVersion", *span) >= 0)
        self.blocks = [block for entry in _fields(root) for block in _blocks(str(entry.key), (), entry)]

    def span(self, raw: Node) -> Span:
        return raw.start, raw.end

    def fields(self, raw: Node) -> Iterable[Member] | None:
        return map(_member, raw.entries) if isinstance(raw, Mapping) else None

    def items(self, raw: Node) -> Iterable[Member] | None:
        return map(_member, raw.entries) if isinstance(raw, Sequence) else None

    def quoted(self, raw: Node) -> Quoted | None:
        body, is_string = (raw.start + 1, raw.end - 1), self.text.startswith('"', raw.start)
        return (
            Quoted.of(self.text, self.span(raw), body, QUOTED, _interpolations(self.text, body)) if is_string else None
        )

    def scalar(self, raw: Node) -> Scalar | None:
        is_template = isinstance(raw, Scalar) and any(_interpolations(self.text, (raw.start, raw.end)))
        return raw if isinstance(raw, Scalar) and not is_template else None

    def writer(self, root: Node) -> BraceWriter:
        return BraceWriter(self.text, [], root)


def _member(entry: Entry) -> Member:
    return Member(entry.key, (entry.start, entry.end), entry.key_end, entry.value_start, entry.value)


def _interpolations(text: str, body: Span) -> Iterator[Interpolation]:
    position = body[0]
    while match := _TEMPLATE.search(text, position, body[1]):
        position, depth = match.end(), int(bool(match[1]))
        while depth and position < body[1]:
            depth += {"{": 1, "}": -1}.get(text[position], 0)
            position += 1
        if match[1]:
            yield Interpolation(match.start(), position, _EFFECTS.get(match[2], Effect.VALUE))


def _fields(node: Node) -> list[Entry]:
    """At each level, a list of mappings may stand for one."""
    if isinstance(node, Sequence):
        return [field for item in node.entries for field in _fields(item.value)]
    return [entry for entry in node.entries if entry.key != _COMMENT] if isinstance(node, Mapping) else []


def _blocks(kind: str, labels: tuple[str, ...], entry: Entry) -> Iterator[HclBlock]:
    fields = _fields(entry.value)
    if len(labels) < _LABELS.get(kind, 0):
        for field in fields:
            yield from _blocks(kind, (*labels, str(field.key)), field)
    else:
        attributes = {
            str(f.key): Attribute((f.start, f.key_end), (f.value_start, f.end), text_at(f.value)) for f in fields
        }
        yield HclBlock(kind, labels, (entry.start, entry.end), attributes)
