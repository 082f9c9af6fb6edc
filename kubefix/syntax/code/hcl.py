"""Terraform and OpenTofu."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

import tree_sitter_hcl
from tree_sitter import Node as Raw

from kubefix.syntax.braces import Look
from kubefix.syntax.code.alignment import realigned
from kubefix.syntax.code.blocks import HEREDOC, QUOTED, Attribute, HclBlock, TerraformCode
from kubefix.syntax.code.parsed import Binding, Member
from kubefix.syntax.code.strings import Effect, Escaping, Interpolation, Quoted
from kubefix.syntax.code.treesitter import TreeSitterCode, parts
from kubefix.syntax.code.writer import CodeWriter
from kubefix.syntax.text import line_start, next_line
from kubefix.tree.nodes import Collection, Mapping, Node, Sequence, text_at

_WRAPPERS = {"expression", "collection_value", "literal_value", "template_expr"}
_STRINGS = {"string_lit", "quoted_template", "heredoc_template"}
_EFFECTS = {
    "template_interpolation": Effect.VALUE,
    "template_if_intro": Effect.OPEN,
    "template_for_start": Effect.OPEN,
    "template_else_intro": Effect.ELSE,
    "template_if_end": Effect.CLOSE,
    "template_for_end": Effect.CLOSE,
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


class Hcl(TreeSitterCode, TerraformCode):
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
        elif node.type in _STRINGS and (quoted := self.quoted(node)):
            self.strings.append(quoted)
        elif node.type == "variable_expr" and self.source(node) == "local" and node.next_sibling:
            self.uses.setdefault("local" + self.source(node.next_sibling), []).append(self.span(node)[0])

    def _blocks(self, around: Raw) -> Iterator[HclBlock]:
        for raw in _children(around, "block"):
            names = [self.source(part).strip('"') for part in parts(raw) if part.type in ("identifier", "string_lit")]
            attributes = {}
            for name, value in map(parts, _children(raw, "attribute")):
                attributes[self.source(name)] = Attribute(
                    self.span(name), self.span(value), text_at(self.scalar(value))
                )
                if names == ["locals"]:
                    self.bind(Binding(f"local.{self.source(name)}", (0, len(self.text)), value))
            yield HclBlock(names[0], tuple(names[1:]), self.span(raw), attributes, tuple(self._blocks(raw)))

    def unwrapped(self, raw: Raw) -> Raw:
        while raw.type in _WRAPPERS and len(inner := parts(raw)) == 1:
            raw = inner[0]
        return raw

    def fields(self, raw: Raw) -> Iterable[Member] | None:
        return map(self._field, _children(raw, "object_elem")) if raw.type == "object" else None

    def _field(self, raw: Raw) -> Member:
        key, value = parts(raw)
        name = self.source(key) if re.fullmatch(r"[\w-]+", self.source(key)) else text_at(self.scalar(key))
        if name is None:
            return Member.spread(self.span(raw))
        return Member(name, self.span(raw), self.span(key)[1], self.span(value)[0], value)

    def items(self, raw: Raw) -> Iterable[Member] | None:
        return (Member.item(self.span(n), n) for n in _children(raw, "expression")) if raw.type == "tuple" else None

    def quoted(self, raw: Raw) -> Quoted | None:
        start, end = self.span(raw)
        if raw.type == "heredoc_template":
            body = next_line(self.text, start), line_start(self.text, end - 1)
            return Quoted.of(self.text, (start, end), body, HEREDOC, self._interpolations(raw))
        return (
            Quoted.of(self.text, (start, end), (start + 1, end - 1), QUOTED, self._interpolations(raw))
            if raw.type in _STRINGS
            else None
        )

    def _interpolations(self, raw: Raw) -> Iterator[Interpolation]:
        for child in raw.children:
            if child.type in _EFFECTS:
                start, end = self.span(child)
                yield Interpolation(end - len(self.text[start:end].lstrip()), end, _EFFECTS[child.type])
            else:
                yield from self._interpolations(child)


def _children(around: Raw, kind: str) -> list[Raw]:
    """Those in a block's body too."""
    inner = (node for child in around.children for node in (child.children if child.type == "body" else [child]))
    return [node for node in inner if node.type == kind]
