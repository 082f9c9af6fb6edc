"""String literals: their escapes, and the interpolations that expressions fill."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from kubefix.syntax.braces import Span

QUOTES = ("'", '"')
_BACKSLASH = r"\\(?:x(\w\w)|u\{(\w+)\}|u(\w{4})|U(\w{8})|(\r?\n)|(.))"
_LETTERS = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0"}


class Effect(Enum):
    VALUE = auto()
    POSITIONAL = auto()  # as in `%s`: its value depends on how many stand before it
    OPEN = auto()  # a condition or a loop
    ELSE = auto()
    CLOSE = auto()


class Interpolation(NamedTuple):
    start: int
    end: int
    effect: Effect = Effect.VALUE


class Escape(NamedTuple):
    """Source text that stands for other text, or for none."""

    start: int
    end: int
    value: str


class Escaping(NamedTuple):
    """How one kind of string is spelled."""

    spellings: tuple[tuple[str, str], ...] = ()  # text that cannot stand for itself, and how it is written
    has_backslashes: bool = False
    keeps_unknown: bool = False  # a backslash before any other letter stays
    frame: tuple[str, str] = ("", "")  # code around the string that is part of its kind

    def escapes(self, text: str, body: Span, interpolations: Iterable[Interpolation] = ()) -> Iterator[Escape]:
        meanings = {"\r\n": "\n"} | {spelled: meant for meant, spelled in self.spellings}
        pattern = re.compile("|".join([*map(re.escape, meanings), *[_BACKSLASH] * self.has_backslashes]))
        edges = [body[0], *(edge for interpolation in interpolations for edge in interpolation[:2]), body[1]]
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            for match in pattern.finditer(text, start, end):
                value = meanings[match[0]] if match[0] in meanings else self._unescaped(match)
                if value is not None:
                    yield Escape(match.start(), match.end(), value)

    def _unescaped(self, match: re.Match[str]) -> str | None:
        *numbers, line_break, letter = match.groups()
        if line_break:
            return ""
        if letter:
            return _LETTERS.get(letter, None if self.keeps_unknown and letter not in "\\'\"" else letter)
        digits = next(filter(None, numbers))
        is_valid = re.fullmatch("[0-9a-fA-F]+", digits) and int(digits, 16) <= sys.maxunicode
        return chr(int(digits, 16)) if is_valid else None

    def within(self, quote: str) -> Escaping:
        """The same, between other quotes."""
        spellings = ((quote, "\\" + quote) if pair[0] in QUOTES else pair for pair in self.spellings)
        return self._replace(spellings=tuple(spellings))

    def spell(self, value: str) -> str:
        for meant, spelled in self.spellings:
            value = value.replace(meant, spelled)
        return value


def backslashed(*specials: str, keeps_unknown: bool = False) -> Escaping:
    return Escaping(tuple((special, "\\" + special) for special in ("\\", *specials)), True, keeps_unknown)


@dataclass(frozen=True)
class Quoted:
    """A string in a file. `body` is what stands between its quotes."""

    span: Span
    body: Span
    escaping: Escaping
    interpolations: tuple[Interpolation, ...]
    escapes: tuple[Escape, ...]

    @classmethod
    def of(
        cls, text: str, span: Span, body: Span, escaping: Escaping, interpolations: Iterable[Interpolation] = ()
    ) -> Quoted:
        interpolations = tuple(interpolations)
        return cls(span, body, escaping, interpolations, tuple(escaping.escapes(text, body, interpolations)))

    def value(self, text: str) -> str:
        """What it evaluates to, with each interpolation as it is written."""
        parts, position = [], self.body[0]
        for escape in self.escapes:
            parts += [text[position : escape.start], escape.value]
            position = escape.end
        return "".join(parts) + text[position : self.body[1]]
