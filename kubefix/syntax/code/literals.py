"""An object literal in any language, as a document."""

from __future__ import annotations

from kubefix.syntax.braces import Span
from kubefix.syntax.code.parsed import ParsedCode
from kubefix.syntax.document import ParseError
from kubefix.syntax.text import indentation, line_start
from kubefix.tree.nodes import Node


class LiteralDocument:
    """`text` ends with the literal. The `lead` characters before it only show its indentation."""

    def __init__(self, language: type[ParsedCode], text: str, start: int, lead: int) -> None:
        self.text, self.start, self.lead = text, start, lead
        try:
            self.code = language(text, lead)
            if (lead, len(text)) not in self.code.mappings:
                raise ParseError("an object does not end where it should", lead)
            self.root = self.code.read(self.code.mappings[lead, len(text)])
        except ParseError as error:
            raise ParseError(str(error), start + error.position) from None

    @classmethod
    def at(cls, file: ParsedCode, span: Span) -> LiteralDocument:
        start = line_start(file.text, span[0])
        return cls(type(file), file.text[start : span[1]], start, span[0] - start)

    @property
    def comments(self) -> list[str]:
        return [self.text[start:end].rstrip() for start, end in self.code.comments]

    def locate(self, position: int) -> int:
        """The offset into `text` for a node's."""
        return position

    def rewritten(self, root: Node) -> LiteralDocument:
        text = self.text[: self.lead] + self.code.writer(root).write(root, indentation(self.text, self.lead))
        return LiteralDocument(type(self.code), self.code.tidied(text, self.lead), self.start, self.lead)
