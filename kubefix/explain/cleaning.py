"""Undoes what terminals, logs and CI systems do to an error message."""

import html
import re

from rapidfuzz.distance import Prefix

from kubefix.catalog.terminal import plain_lines

_ESCAPE = re.compile(r"""(?<!\\)\\{1,32}(?:u([0-9a-fA-F]{4})|(["'/])|([nrt]))""")
_WINDOWS_PATH = re.compile(r"""((?:\b[A-Z]:|\.)\\[\w\\.-]{1,300}\.(?:ya?ml|json|tf)\b)""")
_ENTITY = re.compile(r"&(?:quot|apos|#3[49]|#x2[27]);")
_QUOTES = str.maketrans("\u201c\u201d\u2018\u2019", "\"\"''")
_LEFT_BORDER = re.compile(r"^[^│┃\"]{0,120}[│┃] ?|^\s*[|>] ?")
_DRAWING = re.compile("[\u2500-\u257f]")
_SIGNS = re.compile(r"match|recogni|resource|found|find|valid|available|registered|Kind=|mapper")
_LONGEST_PREFIX = 160


def unescaped(text: str) -> str:
    """Without colours, and without JSON's escapes, however often they were applied."""
    parts = _WINDOWS_PATH.split("\n".join(plain_lines(text)))
    parts[::2] = (_ESCAPE.sub(_character, part) for part in parts[::2])
    parts[1::2] = (re.sub(r"\\+", "/", path) for path in parts[1::2])
    return _ENTITY.sub(lambda match: html.unescape(match[0]), "".join(parts)).translate(_QUOTES)


def _character(escape: re.Match[str]) -> str:
    if escape[1]:
        return chr(code) if not 0xD800 <= (code := int(escape[1], 16)) < 0xE000 else "\ufffd"
    return escape[2] or {"n": "\n", "r": "", "t": " "}[escape[3]]


def without_borders(text: str) -> str:
    """Whatever stands left of a box's border, such as a stack's name or a time, goes with it."""
    return "\n".join(_DRAWING.sub(" ", _unboxed(line)).rstrip() for line in text.split("\n"))


def _unboxed(line: str) -> str:
    border = _LEFT_BORDER.match(line)
    return line[border.end() :] if border and not _SIGNS.search(border[0]) else line


def without_prefixes(text: str) -> str:
    """Without the words that a line shares with the one above, whatever their digits."""
    lines = text.split("\n")
    shapes = [re.sub(r"\d", "0", line[:_LONGEST_PREFIX]) + " " for line in lines]
    pairs = zip(["", *shapes], shapes, strict=False)
    shared = (shape.rfind(" ", 0, Prefix.similarity(above, shape)) + 1 for above, shape in pairs)
    return "\n".join(line[length:] for line, length in zip(lines, shared, strict=True))
