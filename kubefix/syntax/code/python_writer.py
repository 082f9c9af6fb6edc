"""Writes Python's three notations for a mapping: braces, `dict(...)` and the keywords of another call."""

from __future__ import annotations

import keyword

from kubefix.syntax.braces import Look
from kubefix.syntax.code.names import snake_case
from kubefix.syntax.code.parsed import ParsedCode
from kubefix.syntax.code.writer import CodeWriter
from kubefix.syntax.document import Unwritable
from kubefix.tree.nodes import SPREAD, Collection, Entry, Mapping, Node, Value

DICT, KEYWORDS, CAMEL_KEYWORDS = "dict", "keywords", "camel keywords"


def _is_name(key: str | None) -> bool:
    return key is not None and key.isidentifier() and not keyword.iskeyword(key)


class PythonWriter(CodeWriter):
    plain_look = Look(False, "", " ", ",", False, "", ": ")

    def __init__(self, code: ParsedCode, root: Node, openings: dict[int, tuple[str, int]]) -> None:
        """`openings` has the notation of each mapping and where its fields start, by where the mapping does."""
        super().__init__(code, root)
        self._openings = openings

    def write(self, node: Node, indent: str, look: Look | None = None, replaced: str = "") -> str:
        text = super().write(node, indent, look, replaced)
        is_call = text.endswith(")")
        if isinstance(node, Mapping) and node.parsed and is_call and not self.look_for(node, self.plain_look).notation:
            return "{" + text[text.index("(") + 1 : -1] + "}"  # it has a new key that is no name
        return text

    def scalar(self, value: Value, look: Look, replaced: str) -> str:
        return self.quoted(value, replaced) if isinstance(value, str) else repr(value)

    def key(self, key: str, look: Look) -> str:
        if not look.notation:
            return self.quoted(key, look.key)
        if not _is_name(key):
            raise Unwritable(f"{key} cannot be the name of an argument")
        return snake_case(key) if look.notation == KEYWORDS else key

    def interior(self, node: Collection) -> int:
        return self._openings[node.start][1] if isinstance(node, Mapping) else node.start + 1

    def look_for(self, node: Collection, look: Look) -> Look:
        if not isinstance(node, Mapping):
            return look
        model = node.parsed or node.styled_like
        notation = self._openings[model.start][0] if model else DICT * (look.notation == DICT)
        if notation == DICT and not all(_is_name(entry.key) or entry.key == SPREAD for entry in node.entries):
            notation = ""
        if bool(notation) != (look.separator.strip() == "="):
            look = look._replace(separator="=" if notation else ": ", key="")
        return look._replace(notation=notation)

    def brackets(self, node: Collection, look: Look) -> tuple[str, str]:
        if not isinstance(node, Mapping) or not look.notation:
            return super().brackets(node, look)
        model = node.parsed or node.styled_like
        return self.text[model.start : self.interior(model)] if model else "dict(", ")"

    def keeps_its_key(self, parsed: Entry, look: Look) -> bool:
        if parsed.key in (None, SPREAD):
            return True
        key = self.text[parsed.start : parsed.key_end]
        if not look.notation:
            return not key.isidentifier()
        return key.isidentifier() and (
            key == parsed.key if look.notation == DICT else key.islower() or look.notation == CAMEL_KEYWORDS
        )
