"""An object literal in any language, as a document."""

from __future__ import annotations

from collections.abc import Mapping as Names

from kubefix.syntax.braces import Span
from kubefix.syntax.code.reader import Reader
from kubefix.syntax.document import ParseError
from kubefix.syntax.text import indentation, line_start
from kubefix.tree.nodes import Entry, Mapping, Node, Scalar, text_at


class LiteralDocument:
    """`text` ends with the literal. The `lead` characters before it only show its indentation."""

    def __init__(self, language: type[Reader], text: str, start: int, lead: int, implied: Names[str, str]) -> None:
        """`implied` holds the apiVersion and the kind where the code around gives them, as a model class does."""
        self.text, self.start, self.lead = text, start, lead
        try:
            self.reader = language(text, lead)
            if (lead, len(text)) not in self.reader.mappings:
                raise ParseError("an object does not end where it should", lead)
            written = self.reader.read(self.reader.mappings[lead, len(text)])
        except ParseError as error:
            raise ParseError(str(error), start + error.position) from None
        assert isinstance(written, Mapping)
        self._implied = [key for key in implied if written.entry(key) is None]
        added = (Entry(key, Scalar(implied[key])) for key in self._implied)
        self.root: Node = written.with_entries((*written.entries, *added))

    @classmethod
    def at(cls, file: Reader, span: Span, implied: Names[str, str] | None = None) -> LiteralDocument:
        start = line_start(file.text, span[0])
        return cls(type(file), file.text[start : span[1]], start, span[0] - start, implied or {})

    @property
    def comments(self) -> list[str]:
        return [self.text[start:end].rstrip() for start, end in self.reader.comments]

    def locate(self, position: int) -> int:
        """The offset into `text` for a node's."""
        return position

    def rewritten(self, root: Node) -> LiteralDocument:
        assert isinstance(root, Mapping)
        written = root.without(*self._implied)
        text = self.text[: self.lead] + self.reader.writer(written).write(written, indentation(self.text, self.lead))
        implied = {key: text_at(root, key) or "" for key in self._implied}
        return LiteralDocument(type(self.reader), self.reader.tidied(text, self.lead), self.start, self.lead, implied)
