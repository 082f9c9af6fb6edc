"""The blocks of a Terraform file, in either of its notations."""

from __future__ import annotations

from dataclasses import dataclass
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

    @property
    def address(self) -> str:
        return ".".join(self.labels if self.type == "resource" else (self.type, *self.labels))

    def is_resource(self, *types: str) -> bool:
        return self.type == "resource" and len(self.labels) == 2 and self.labels[0] in types

    def inner(self, kind: str) -> list[HclBlock]:
        return [block for block in self.blocks if block.type == kind]

    def text(self, name: str) -> str:
        return (self.attributes[name].text or "") if name in self.attributes else ""


class TerraformCode(ParsedCode):
    blocks: list[HclBlock]
