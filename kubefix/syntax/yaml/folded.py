"""A YAML document that is parsed without the fields which no rule will open, such as a container's `env`.

To the parser, each run of such fields is one placeholder of the same length, which holds a digest of the text.
A rule that looks inside after all meets an expression, and an edit that changes the text changes the digest.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from zlib import crc32

from kubefix.syntax.yaml.document import edits_for, finished
from kubefix.syntax.yaml.lines import Lines
from kubefix.syntax.yaml.parse import Parsed
from kubefix.tree.nodes import Node

_SHORTEST = len(" ${12345678}")
_GAP = r"\n(?:[ \t]*+(?:#.*|\r)?\n)*+"


def folder(opened: Iterable[str], whole: Iterable[str]) -> re.Pattern[str]:
    """A pattern for each run of fields with other keys than the `opened` ones, unless it is under a `whole` one."""
    open_keys, whole_keys = ("|".join(map(re.escape, sorted(keys))) or "(?!)" for keys in (opened, whole))
    key = rf"(?!(?:{open_keys}):)[\w./-]++:"
    value = rf"(?: .*+|\r)?+(?:{_GAP}\1(?: ++[^\s#]|-(?= )).*+)*+"
    return re.compile(rf"\n( *+)(?:(?:- +)*+(?:{whole_keys}):{value}|{key}({value}(?:{_GAP}\1{key}{value})*+))")


def can_fold(text: str) -> bool:
    """Where a block scalar takes in what follows it, an edit there would change it unseen."""
    return text.endswith("\n") and "|+" not in text and ">+" not in text


def _placeholder(field: re.Match[str]) -> str:
    value = (field[2] or "").rstrip("\r")
    if len(value) < _SHORTEST or "\n" not in value:
        return field[0]
    head = field[0][: field.start(2) - field.start()]
    return head + f" ${{{crc32(value.encode('utf-8', 'replace')):08x}}}".ljust(len(value), "x") + field[2][len(value) :]


def outline(text: str, pattern: re.Pattern[str]) -> str:
    """Like a fold, but without lengths and digests: it serves questions, and no edit."""
    return pattern.sub(lambda field: field[0] if field[2] is None else f"\n{field[1]}_: ${{_}}", text)


class FoldedDocument:
    def __init__(self, text: str, start: int, neighbours: str, pattern: re.Pattern[str]) -> None:
        """Raises `ParseError`, which says nothing about the text itself."""
        self.text = text
        self.start = start
        self._neighbours = neighbours
        self._pattern = pattern
        self._parsed = Parsed(pattern.sub(_placeholder, text))
        self.root = self._parsed.root

    @property
    def comments(self) -> list[str]:
        return [self.text[start:end].rstrip() for start, end in self._parsed.comments]

    def rewritten(self, root: Node) -> FoldedDocument:
        lines = Lines(self.text, self.text, self._neighbours)
        text = finished(lines, edits_for(lines, self._parsed, root))
        return FoldedDocument(text, self.start, self._neighbours, self._pattern)
