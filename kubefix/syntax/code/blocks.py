"""The blocks of a Terraform file, in either of its notations."""

from __future__ import annotations

from typing import NamedTuple

from kubefix.syntax.braces import Span
from kubefix.syntax.code.reader import Reader


class Attribute(NamedTuple):
    name: Span
    value: Span
    text: str | None  # its value, if that is a literal string


class Block(NamedTuple):
    type: str
    labels: tuple[str, ...]
    span: Span
    attributes: dict[str, Attribute]
    blocks: tuple[Block, ...] = ()

    @property
    def address(self) -> str:
        return ".".join(self.labels if self.type == "resource" else (self.type, *self.labels))

    def is_resource(self, *types: str) -> bool:
        return self.type == "resource" and len(self.labels) == 2 and self.labels[0] in types

    def text(self, name: str) -> str:
        return (self.attributes[name].text or "") if name in self.attributes else ""


class TerraformReader(Reader):
    blocks: list[Block]
