"""Finds the actions in a template, in each dialect."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from kubefix.syntax.document import ParseError


class Dialect(Enum):
    GO = auto()
    JINJA = auto()
    YTT = auto()


class Does(Enum):
    OUTPUT = auto()
    NOTHING = auto()  # comments, assignments and the like
    OPEN = auto()
    BRANCH = auto()
    CLOSE = auto()


@dataclass(frozen=True, eq=False)
class Action:
    start: int
    end: int
    does: Does
    word: str = ""  # if, with, range or define; for a branch, if or with, or nothing after a bare else
    code: str = ""  # what follows the word
    trims_left: bool = False
    trims_right: bool = False


_GO_BODY = re.compile(r"""\s*/\*.*?\*/\s*-?\}\}|(?:[^"`}]|"(?:[^"\\\n]|\\.)*+"|`[^`]*+`|\}(?!\}))*+\}\}""", re.DOTALL)
_GO_WORD = re.compile(r"(else\s+if|else\s+with|else|if|with|range|define|block|end)\b\s*(.*)", re.DOTALL)
_GO_SILENT = re.compile(r"/\*|\$\w*\s*:?=|(fail|break|continue)\b|$")
_JINJA_OPENING = re.compile(r"\{[{%#]")
_JINJA_BLOCKS = {"if": "if", "for": "range", "macro": "define"}
_YTT = re.compile(r"#@ +([^\r\n]*[^\s])")
_YTT_BLOCKS = {"if": "if", "for": "range", "def": "define"}


def dialect_of(text: str) -> Dialect | None:
    """The dialect that a file outside a chart seems to be in."""
    if "#@ " in text and re.search(r"(?m)^\s*#@ (load\(|if\b|for\b|def\b)|[:-] +#@ ", text):
        return Dialect.YTT
    if re.search(r"\{%[-+]?\s*\w+", text):
        return Dialect.JINJA
    return Dialect.GO if "{{" in text else None


def scan(text: str, dialect: Dialect) -> Iterator[Action]:
    return {Dialect.GO: _go, Dialect.JINJA: _jinja, Dialect.YTT: _ytt}[dialect](text)


def _go(text: str) -> Iterator[Action]:
    end = 0
    while (start := text.find("{{", end)) >= 0:
        trims_left = text[start + 2 : start + 3] == "-" and text[start + 3 : start + 4].isspace()
        body = _GO_BODY.match(text, start + 2 + trims_left)
        if body is None:
            raise ParseError("a template action is never closed", start)
        end = body.end()
        trims_right = re.search(r"\s-\}\}\Z", body[0][-4:]) is not None
        code = body[0][: -2 - trims_right].strip()
        does, word = Does.NOTHING if _GO_SILENT.match(code) else Does.OUTPUT, ""
        if control := _GO_WORD.fullmatch(code):
            first, *rest = control[1].split()
            does = {"else": Does.BRANCH, "end": Does.CLOSE}.get(first, Does.OPEN)
            word, code = "".join(rest) if first == "else" else first.replace("block", "with"), control[2]
        yield Action(start, end, does, word, code, trims_left, trims_right)


def _jinja(text: str) -> Iterator[Action]:
    end = 0
    while opening := _JINJA_OPENING.search(text, end):
        start, sign = opening.start(), opening[0][1]
        end = text.find("}}" if sign == "{" else sign + "}", start + 2) + 2
        if end < 2:
            raise ParseError("a template expression is never closed", start)
        code = text[start + 2 : end - 2].strip("-+ \t\r\n")
        if sign == "%":
            yield _statement(start, end, code, _JINJA_BLOCKS, ("endif", "endfor", "endmacro"), ("include",))
        else:
            yield Action(start, end, Does.OUTPUT if sign == "{" else Does.NOTHING, code=code)


def _ytt(text: str) -> Iterator[Action]:
    for match in _YTT.finditer(text):
        before = text[text.rfind("\n", 0, match.start()) + 1 : match.start()].rstrip()
        if before.endswith((":", "-")):
            yield Action(match.start(), match.end(), Does.OUTPUT, code=match[1])
        elif not before and "/end" not in match[1].split()[0]:  # `if/end` travels with its field, as a comment
            yield _statement(match.start(), match.end(), match[1].removesuffix(":"), _YTT_BLOCKS, ("end",), ())


def _statement(
    start: int, end: int, code: str, blocks: dict[str, str], closers: tuple[str, ...], outputs: tuple[str, ...]
) -> Action:
    word, rest = [*code.split(None, 1), "", ""][:2]
    if word in blocks:
        return Action(start, end, Does.OPEN, blocks[word], rest)
    if word in ("elif", "else"):
        return Action(start, end, Does.BRANCH, "if" * (word == "elif"), rest)
    return Action(
        start, end, Does.CLOSE if word in closers else Does.OUTPUT if word in outputs else Does.NOTHING, code=code
    )
