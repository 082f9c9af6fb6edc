"""Reads the documents that may tell of an add-on, as cheaply and as leniently as that purpose allows."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from kubefix.syntax.document import ParseError
from kubefix.syntax.text import line_starts
from kubefix.syntax.yaml.document import YamlDocument, document_spans
from kubefix.tree.nodes import Node, Scalar

EXPRESSION = "(template)"
_TEMPLATE_LINE = re.compile(r"^[ \t]*\{\{.*\}\}[ \t\r]*$", re.MULTILINE)
_TEMPLATE_ACTION = re.compile(r"\{\{[^{}\n]*\}\}")
_SCHEMA = re.compile(r"^( *)openAPIV3Schema:[ \r]*\n(?:\1 .*\n?|[ \r]*\n)++", re.MULTILINE)


@dataclass
class Excerpt:
    """One document of a file."""

    path: str
    line: int
    text: str

    @cached_property
    def outline(self) -> tuple[str, Node]:
        """The document without its schemas, which are nearly all of a CRD. Lines keep their numbers."""
        folded = _SCHEMA.sub(lambda match: f"{match[1]}openAPIV3Schema: {{}}" + "\n" * match[0].count("\n"), self.text)
        text, root = _parsed(folded)
        return _parsed(self.text) if isinstance(root, Scalar) and folded != self.text else (text, root)

    @property
    def root(self) -> Node:
        return self.outline[1]

    def whole(self) -> Node:
        return _parsed(self.text)[1]

    def line_of(self, node: Node) -> int:
        return self.line + max(0, bisect_right(self._line_starts, node.start) - 1)

    @cached_property
    def _line_starts(self) -> list[int]:
        return line_starts(self.outline[0])

    def written(self, node: Node | None) -> str:
        """A scalar's text. As a number, the version 1.10 would be 1.1."""
        if not isinstance(node, Scalar) or node.value is None:
            return ""
        return node.value if isinstance(node.value, str) else self.outline[0][node.start : node.end].split()[-1]

    @property
    def has_template_in_spec(self) -> bool:
        spec = self.text.partition("\nspec:")[2]
        return re.search(r"(?m)^ {0,4}\{\{-? *(?:if|with|range|include)\b", spec) is not None


def excerpts(path: str, text: str, is_wanted: Callable[[str], bool]) -> Iterator[Excerpt]:
    line = 1
    for start, end in document_spans(text):
        if is_wanted(text[start:end]):
            yield Excerpt(path, line, text[start:end])
        line += text.count("\n", start, end)


def _parsed(text: str) -> tuple[str, Node]:
    """A chart has its names in plain text, between a few actions. A document that is broken is null."""
    masked = _TEMPLATE_ACTION.sub(EXPRESSION, _TEMPLATE_LINE.sub("", text)) if "{{" in text else text
    try:
        return masked, YamlDocument(masked).root
    except ParseError:
        return masked, Scalar(None)
