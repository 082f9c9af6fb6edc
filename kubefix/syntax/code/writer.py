"""Spells new literals as the code around them does."""

from __future__ import annotations

import json
import re
from functools import cached_property
from typing import ClassVar

from kubefix.syntax.braces import BraceWriter, Look
from kubefix.syntax.code.parsed import ParsedCode
from kubefix.syntax.code.strings import QUOTES, Escaping, backslashed
from kubefix.tree.nodes import Node, Value

_QUOTE = re.compile(r"""(?:apiVersion|api_version|kind)["']?\s*[:=]\s*(["'])|$""")


class CodeWriter(BraceWriter):
    bare_key: ClassVar[re.Pattern[str]]
    plain_look: ClassVar[Look]  # where the code shows no other

    def __init__(self, code: ParsedCode, root: Node) -> None:
        super().__init__(code.text, code.comments, root)
        spelled = (code.text[slice(*string.span)] for string in code.strings)
        self._long_strings = sorted({text for text in spelled if "\n" in text}, key=len, reverse=True)

    def write(self, node: Node, indent: str, look: Look | None = None, replaced: str = "") -> str:
        return super().write(node, indent, look or self.plain_look, replaced)

    def escaping(self, quote: str) -> Escaping:
        return backslashed(quote)

    def quoted(self, value: str, like: str = "") -> str:
        quote = like[0] if like.startswith(QUOTES) else self._quote
        body = self.escaping(quote).spell(value)
        return quote + re.sub("[\0-\x1f]", lambda match: json.dumps(match[0])[1:-1], body) + quote

    def scalar(self, value: Value, look: Look, replaced: str) -> str:
        return self.quoted(value, replaced) if isinstance(value, str) else json.dumps(value)

    def key(self, key: str, look: Look) -> str:
        # A key that needs its quotes says nothing about the author's habit.
        model = look.key if self.bare_key.fullmatch(look.key.strip("'\"")) else self._first_key
        is_bare = self.bare_key.fullmatch(key) and not model.startswith(QUOTES)
        return key if is_bare else self.quoted(key, model)

    def reindented(self, text: str, old: str, new: str) -> str:
        """The lines inside a string are its value, so they stay."""
        if old == new or not self._long_strings:
            return super().reindented(text, old, new)
        parts = re.split(f"({'|'.join(map(re.escape, self._long_strings))})", text)
        parts[::2] = (BraceWriter.reindented(self, part, old, new) for part in parts[::2])
        return "".join(parts)

    @cached_property
    def _quote(self) -> str:
        named, other = _QUOTE.search(self.text), re.search("['\"]", self.text[self._root.start :])
        return (named and named[1]) or (other[0] if other else '"')

    @cached_property
    def _first_key(self) -> str:
        match = re.search(r"""["']?apiVersion""", self.text[self._root.start :])
        return match[0] if match else ""
