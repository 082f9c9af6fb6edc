"""YAML inside a string of a YAML document, such as an inline patch."""

from __future__ import annotations

from dataclasses import replace

from kubefix.findings import Remark
from kubefix.syntax.document import Document, ParseError, verified_text
from kubefix.syntax.text import Edit, apply_edits, next_line
from kubefix.syntax.yaml.document import YamlDocument, read_yaml
from kubefix.tree.nodes import Node, Scalar


def embedded_documents(scalar: Node | None) -> list[YamlDocument]:
    """None at all if the string is not YAML."""
    try:
        text = scalar.value if isinstance(scalar, Scalar) and isinstance(scalar.value, str) else ""
        return [document for document in read_yaml(text) if not document.is_empty]
    except ParseError:
        return []


def with_roots(scalar: Scalar, roots: list[tuple[YamlDocument, Node]]) -> Scalar:
    """The string with new trees in its documents. Raises `Unwritable`."""
    edits = [Edit(d.start, d.start + len(d.text), verified_text(d, root)) for d, root in roots if root is not d.root]
    return Scalar(apply_edits(str(scalar.value), edits)) if edits else scalar


def outside(remark: Remark, document: Document, scalar: Scalar, text: str) -> Remark:
    """A remark about an embedded document, placed in the `text` that holds the string."""
    position = scalar.start
    if text.startswith("|", position):
        for _ in range(1 + str(scalar.value).count("\n", 0, document.start + remark.position)):
            position = next_line(text, position)
        position += len(text[position : next_line(text, position)]) - len(
            text[position : next_line(text, position)].lstrip()
        )
    return replace(remark, position=position)
