"""What every syntax offers, and the check that every rewrite must pass."""

from __future__ import annotations

from collections import Counter
from typing import Protocol

from kubefix.tree.nodes import Node, same


class ParseError(Exception):
    def __init__(self, cause: str, position: int) -> None:
        super().__init__(cause)
        self.position = position


class Unwritable(Exception):
    """A changed tree has no faithful spelling in this document. The text says why."""


class Document(Protocol):
    """A stretch of a file that holds one tree. The spans of its nodes count from the start of `text`."""

    @property
    def start(self) -> int: ...

    @property
    def text(self) -> str: ...

    @property
    def root(self) -> Node: ...

    @property
    def comments(self) -> list[str]: ...

    def rewritten(self, root: Node) -> Document:
        """The document that results from editing the text to hold `root` and parsing it again."""
        ...


def verified_text(document: Document, root: Node) -> str:
    """The document's new text, once reading it back has given `root` and every comment."""
    try:
        result = document.rewritten(root)
    except ParseError as error:
        raise Unwritable(f"the edited text does not parse ({error})") from error
    if not same(result.root, root):
        raise Unwritable("the edited text does not read back as the converted object")
    before, after = document.comments, result.comments
    if before != after and Counter(before) - Counter(after):
        raise Unwritable("the edit would lose a comment")
    return result.text
