"""The blocks of a Terraform file, in either of its notations."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from kubefix.syntax.braces import Span
from kubefix.syntax.code.parsed import ParsedCode
from kubefix.syntax.code.strings import Escaping, backslashed

HEREDOC = Escaping((("${", "$${"), ("%{", "%%{")))
QUOTED = Escaping(backslashed('"').spellings + HEREDOC.spellings, has_backslashes=True)


class Attribute(NamedTuple):
    name: Span
    value: Span
    text: str | None  # its value, if that is a literal string


@dataclass(frozen=True, eq=False)
class HclBlock:
    type: str
    labels: tuple[str, ...]
    span: Span
    attributes: dict[str, Attribute]
    blocks: tuple[HclBlock, ...] = ()

    @cached_property
    def address(self) -> str:
        return ".".join(self.labels if self.type == "resource" else (self.type, *self.labels))

    def is_resource(self, *types: str) -> bool:
        return self.type == "resource" and len(self.labels) == 2 and self.labels[0] in types

    def inner(self, kind: str) -> list[HclBlock]:
        return [block for block in self.blocks if block.type == kind]

    @property
    def name(self) -> str:
        """Of a nested block: its type, or the type of the blocks that it makes."""
        return self.labels[0] if self.type == "dynamic" and self.labels else self.type

    def bodies(self, name: str, *below: str) -> list[HclBlock]:
        """The nested blocks at this path, with the `content` of dynamic ones."""
        named = (block for block in self.blocks if block.name == name)
        found = [body for block in named for body in (block.inner("content") if block.type == "dynamic" else [block])]
        return [inner for body in found for inner in body.bodies(*below)] if below else found

    def text(self, name: str) -> str:
        return (self.attributes[name].text or "") if name in self.attributes else ""


class TerraformCode(ParsedCode):
    blocks: list[HclBlock]
