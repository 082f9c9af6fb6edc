"""An object expression inside a string of Terraform's JSON notation, as in `"${yamlencode({...})}"`."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from copy import copy

from kubefix.syntax.braces import Span
from kubefix.syntax.code.hcl import Hcl
from kubefix.syntax.code.literals import LiteralDocument
from kubefix.syntax.document import ParseError
from kubefix.tree.nodes import Node

_LETTER = re.compile(r"\\u[dD][89abAB]\w\w\\u\w{4}|\\u\w{4}|\\.|.", re.DOTALL)


def expression_documents(text: str, span: Span) -> Iterator[JsonExpression]:
    """The outermost objects in the expression here. Raises `ParseError`."""
    letters = list(_LETTER.finditer(text, *span))
    try:
        code = Hcl("".join(_meaning(letter[0]) for letter in letters), 0)
        end = 0
        for place in code.objects:
            if place[0] >= end:
                end = place[1]
                yield JsonExpression(LiteralDocument.at(code, place), letters[place[0] : end])
    except ParseError as error:
        raise ParseError(str(error), span[0]) from None


def _meaning(spelled: str) -> str:
    try:
        return str(json.loads(f'"{spelled}"', strict=False))
    except ValueError:
        return "_"


class JsonExpression:
    """Its nodes have offsets into the text without JSON's escapes."""

    def __init__(self, literal: LiteralDocument, letters: list[re.Match[str]]) -> None:
        self._literal, self._letters = literal, letters
        self.start, self.text, self.root = letters[0].start(), "".join(letter[0] for letter in letters), literal.root

    @property
    def comments(self) -> list[str]:
        return self._literal.comments

    def locate(self, position: int) -> int:
        return self._letters[max(0, position - self._literal.lead)].start() - self.start

    def rewritten(self, root: Node) -> JsonExpression:
        spellings = {_meaning(letter[0]): letter[0] for letter in self._letters}
        result, literal = copy(self), self._literal.rewritten(root)
        result._literal, result.root = literal, literal.root
        result.text = "".join(spellings.get(each) or json.dumps(each)[1:-1] for each in literal.text[literal.lead :])
        return result
