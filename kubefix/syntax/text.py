"""Lines, columns and edits in source text."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

_BLANKS = re.compile(r"[ \t]*")
_LONG_LINE = 2000


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Applies edits that do not overlap. Insertions at one place keep their order."""
    parts: list[str] = []
    position = 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        parts += (text[position : edit.start], edit.text)
        position = edit.end
    return "".join(parts) + text[position:]


def line_start(text: str, position: int) -> int:
    start = text.rfind("\n", max(0, position - _LONG_LINE), position) + 1
    if start or position <= _LONG_LINE:
        return start
    # Minified JSON is one line, which would be searched again for every field.
    starts = line_starts(text)
    return starts[bisect_right(starts, position) - 1]


@lru_cache(maxsize=2)
def line_starts(text: str) -> list[int]:
    return [0, *(match.end() for match in re.finditer("\n", text))]


def next_line(text: str, position: int) -> int:
    return text.find("\n", position) + 1 or len(text)


def column(text: str, position: int) -> int:
    return position - line_start(text, position)


def split_lines(text: str) -> list[str]:
    """Lines with their ends. `str.splitlines` would also break at form feeds and the like."""
    *lines, last = text.split("\n")
    return [line + "\n" for line in lines] + ([last] if last else [])


def indentation(text: str, position: int) -> str:
    """The leading white space of the line that holds this position."""
    blanks = _BLANKS.match(text, line_start(text, position), position + 1)
    return blanks[0] if blanks else ""


def leading_spaces(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def newline_of(text: str) -> str:
    return "\r\n" if 2 * text.count("\r\n") > text.count("\n") else "\n"
