"""What the languages that tree-sitter parses have in common."""

from __future__ import annotations

import re
from abc import abstractmethod
from collections.abc import Container, Iterator
from typing import Any

from tree_sitter import Language, Node, Parser

from kubefix.syntax.braces import Span
from kubefix.syntax.code.parsed import ParsedCode
from kubefix.syntax.document import ParseError

_NOT_ASCII = re.compile(r"[^\x01-\x7f]")


def descendants(root: Node, leaves: Container[str] = ()) -> Iterator[Node]:
    """A node and all below it, in the order of the text."""
    pending = [root]
    while pending:
        yield (node := pending.pop())
        pending += () if node.type in leaves else reversed(node.children)


def parts(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"]


class TreeSitterCode(ParsedCode):
    grammars: tuple[Any, ...]  # the first that takes the text is used

    def parse(self, view: str) -> None:
        # With one byte for each character, the parser's offsets are those of the text.
        data = _NOT_ASCII.sub(lambda match: " " if match[0].isspace() else "_", view).encode()
        failures = []
        for grammar in self.grammars:
            self.tree = Parser(Language(grammar())).parse(data).root_node
            if not self.tree.has_error:
                break
            failures.append(next((n.start_byte for n in descendants(self.tree) if n.is_error or n.is_missing), 0))
        else:
            raise ParseError("the code has a syntax error", max(0, min(max(failures) - self.shift, len(self.text) - 1)))
        for node in descendants(self.tree):
            if node.type == "comment":
                start = self.span(node)[0]
                self.comments.append((start, start + len(self.source(node).rstrip())))
            else:
                self.notice(node)

    @abstractmethod
    def notice(self, node: Node) -> None:
        """Records a node if it is a mapping, a string, a binding or the use of a name."""

    def span(self, raw: Node) -> Span:
        return raw.start_byte - self.shift, raw.end_byte - self.shift
