"""Terraform and OpenTofu."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

import tree_sitter_hcl
from tree_sitter import Node as Raw

from kubefix.syntax.braces import Look
from kubefix.syntax.code.alignment import realigned
from kubefix.syntax.code.blocks import Attribute, Block, TerraformReader
from kubefix.syntax.code.reader import Binding, Member
from kubefix.syntax.code.sitter import SitterReader, parts
from kubefix.syntax.code.strings import Escaping, Fill, Hole, Quoted, backslashed
from kubefix.syntax.code.writer import CodeWriter
from kubefix.syntax.text import line_start, next_line
from kubefix.tree.nodes import Collection, Mapping, Node, Scalar, Sequence, Value

HEREDOC = Escaping((("${", "$${"), ("%{", "%%{")))
QUOTED = Escaping(backslashed('"').spellings + HEREDOC.spellings, has_backslashes=True)
_WRAPPERS = {"expression", "collection_value", "literal_value", "template_expr"}
_STRINGS = {"string_lit", "quoted_template", "heredoc_template"}
_WORDS: dict[str, Value] = {"true": True, "false": False, "null": None}
_NUMBER = re.compile(r"-?\d{1,20}(\.\d+)?")
_FILLS = {
    "template_interpolation": Fill.VALUE,
    "template_if_intro": Fill.OPEN,
    "template_for_start": Fill.OPEN,
    "template_else_intro": Fill.ELSE,
    "template_if_end": Fill.CLOSE,
    "template_for_end": Fill.CLOSE,
}


class HclWriter(CodeWriter):
    comma_ends_lines = False
    bare_key = re.compile(r"(?!(?:for|null|true|false)$)[A-Za-z_][\w-]*", re.ASCII)
    plain_look = Look(False, " ", " ", "", False, "", " = ")

    def escaping(self, quote: str) -> Escaping:
        return QUOTED

    def quoted(self, value: str, like: str = "") -> str:
        return super().quoted(value, '"')

    def look_for(self, node: Collection, look: Look) -> Look:
        """Line breaks separate fields, and only commas separate items."""
        is_new = not (node.parsed and node.parsed.entries)
        if isinstance(node, Sequence):
            return look._replace(comma=",", last_comma=look.last_comma or is_new, notation="list")
        if is_new and isinstance(node, Mapping) and look.notation == "list":
            look = look._replace(comma="", last_comma=False)
        return look._replace(notation="")


class Hcl(SitterReader, TerraformReader):
    around_expression = ("x =", "\n")
    grammars = (tree_sitter_hcl.language,)

    def parse(self, view: str) -> None:
        super().parse(view if view.endswith("\n") else view + "\n")
        self.blocks = list(self._blocks(self.tree))

    def writer(self, root: Node) -> CodeWriter:
        return HclWriter(self, root)

    def tidied(self, text: str, lead: int | None = None) -> str:
        return realigned(self, Hcl(text, lead))

    def notice(self, node: Raw) -> None:
        if node.type == "object":
            self.mappings[self.span(node)] = node
        elif node.type in _STRINGS:
            self.strings.append(self._quoted(node))
        elif node.type == "variable_expr" and self.source(node) == "local" and node.next_sibling:
            self.uses.setdefault("local" + self.source(node.next_sibling), []).append(self.span(node)[0])

    def _blocks(self, around: Raw) -> Iterator[Block]:
        for raw in _in_body(around, "block"):
            names = [self.source(part).strip('"') for part in parts(raw) if part.type in ("identifier", "string_lit")]
            attributes = {}
            for name, value in map(parts, _in_body(raw, "attribute")):
                text = getattr(self.scalar(self.unwrapped(value)), "value", None)
                attribute = Attribute(self.span(name), self.span(value), text if isinstance(text, str) else None)
                attributes[self.source(name)] = attribute
                if names == ["locals"]:
                    self.bindings.append(Binding(f"local.{self.source(name)}", (0, len(self.text)), value))
            yield Block(names[0], tuple(names[1:]), self.span(raw), attributes, tuple(self._blocks(raw)))

    def unwrapped(self, raw: Raw) -> Raw:
        while raw.type in _WRAPPERS and len(inner := parts(raw)) == 1:
            raw = inner[0]
        return raw

    def fields(self, raw: Raw) -> Iterable[Member] | None:
        return (
            (self._field(part) for part in parts(raw) if part.type == "object_elem") if raw.type == "object" else None
        )

    def _field(self, raw: Raw) -> Member:
        key, value = parts(raw)
        name: object = self.source(key)
        if not re.fullmatch(r"[\w-]+", str(name)):
            name = getattr(self.scalar(self.unwrapped(key)), "value", None)
        if not isinstance(name, str):
            return Member.spread(self.span(raw))
        return Member(name, self.span(raw), self.span(key)[1], self.span(value)[0], value)

    def items(self, raw: Raw) -> Iterable[Member] | None:
        if raw.type != "tuple":
            return None
        return (Member.item(self.span(part), part) for part in parts(raw) if part.type == "expression")

    def scalar(self, raw: Raw) -> Node | None:
        source = self.source(raw)
        if raw.type in ("string_lit", "quoted_template"):
            quoted = self._quoted(raw)
            return None if quoted.holes else Scalar(quoted.value(self.text), *quoted.span)
        if source in _WORDS:
            return Scalar(_WORDS[source], *self.span(raw))
        number = _NUMBER.fullmatch(source)
        return Scalar((float if number[1] else int)(source), *self.span(raw)) if number else None

    def _quoted(self, raw: Raw) -> Quoted:
        start, end = self.span(raw)
        if raw.type == "heredoc_template":
            body = next_line(self.text, start), line_start(self.text, end - 1)
            return Quoted.of(self.text, (start, end), body, HEREDOC, self._holes(raw))
        return Quoted.of(self.text, (start, end), (start + 1, end - 1), QUOTED, self._holes(raw))

    def _holes(self, raw: Raw) -> Iterator[Hole]:
        for child in raw.children:
            if child.type in _FILLS:
                start, end = self.span(child)
                yield Hole(end - len(self.text[start:end].lstrip()), end, _FILLS[child.type])
            else:
                yield from self._holes(child)


def _in_body(around: Raw, kind: str) -> list[Raw]:
    return [child for body in around.children if body.type == "body" for child in body.children if child.type == kind]
