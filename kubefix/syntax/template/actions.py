"""Finds the actions in a template, in each dialect."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from kubefix.syntax.document import ParseError
from kubefix.tree.placeholders import TOKEN


class Dialect(Enum):
    GO = auto()
    JINJA = auto()
    TERRAFORM = auto()
    YTT = auto()
    ERB = auto()
    PLACEHOLDERS = auto()  # of any tool that only substitutes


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


_GO_BODY = re.compile(r"""\s*/\*.*?\*/\s*-?\}\}|(?:[^"`}]|"(?:[^"\\\n]|\\.)*+"|`[^`]*+`|\}(?!\}))*+\}\}""", re.DOTALL)
_GO_WORD = re.compile(r"(else\s+if|else\s+with|else|if|with|range|define|block|end)\b\s*(.*)", re.DOTALL)
_GO_SILENT = re.compile(r"/\*|\$\w*\s*:?=|(fail|break|continue)\b|$")
_JINJA_OPENING = re.compile(r"\{[{%#]")
_TERRAFORM = re.compile(r"(?<![$%])([$%])\{~?((?:[^{}\n]|\{[^{}\n]*+\})*+)\}")
_ERB = re.compile(r"(?s)<%(?!%)([=#]?)-?(.*?)-?%>")
_ERB_LOOP = re.compile(r"(?:\bdo|\{)\s*(?:\|[^|]*\|)?\Z")
_YTT = re.compile(r"#@ +([^\r\n]*[^\s])")
# Alone on its line, a placeholder stands for any number of fields or items.
_PLACEHOLDER_LINE = rf"(?m)^ *(?!##?\w)({TOKEN}|\$[A-Za-z_]\w*)[ \t]*\r?$"
_SIGN_ALONE = re.compile(r"\n *+(?:[$%@<(_]|#\{|\{\w|\[\[)")

# What the first word of a statement does, and what a Go template calls that.
_PYTHON_WORDS = {
    "if": (Does.OPEN, "if"),
    "for": (Does.OPEN, "range"),
    "elif": (Does.BRANCH, "if"),
    "else": (Does.BRANCH, ""),
}
_JINJA_WORDS = {
    **_PYTHON_WORDS,
    "macro": (Does.OPEN, "define"),
    "include": (Does.OUTPUT, ""),
    **dict.fromkeys(("endif", "endfor", "endmacro"), (Does.CLOSE, "")),
}
_RUBY_WORDS = {
    **_PYTHON_WORDS,
    "case": (Does.OPEN, "if"),  # with nothing before its first `when`
    **dict.fromkeys(("elsif", "when"), (Does.BRANCH, "if")),
    **dict.fromkeys(("end", "}"), (Does.CLOSE, "")),
}
_YTT_WORDS = {**_PYTHON_WORDS, "def": (Does.OPEN, "define"), "end": (Does.CLOSE, "")}


def dialect_of(text: str) -> Dialect | None:
    """The dialect that a file outside a chart seems to be in."""
    if "#@ " in text and re.search(r"(?m)^\s*#@ (load\(|if\b|for\b|def\b)|[:-] +#@ ", text):
        return Dialect.YTT
    if re.search(r"\{%[-+]?\s*\w+", text):
        return Dialect.JINJA
    if "%{" in text and re.search(r"%\{~?\s*(if|for)\b", text):
        return Dialect.TERRAFORM
    if "%>" in text and "<%" in text and not re.search(r"\{\{-? *end\b", text):
        return Dialect.ERB
    if "{{" in text:
        return Dialect.GO
    return Dialect.PLACEHOLDERS if _SIGN_ALONE.search(text) and re.search(_PLACEHOLDER_LINE, text) else None


def scan(text: str, dialect: Dialect) -> Iterator[Action]:
    if dialect is Dialect.PLACEHOLDERS:
        return (Action(*line.span(1), Does.OUTPUT, code=line[1]) for line in re.finditer(_PLACEHOLDER_LINE, text))
    scanners = {Dialect.JINJA: _jinja, Dialect.TERRAFORM: _terraform, Dialect.YTT: _ytt, Dialect.ERB: _erb}
    return scanners.get(dialect, _go)(text)


def _go(text: str) -> Iterator[Action]:
    end = 0
    while (start := text.find("{{", end)) >= 0:
        trims_left = text[start + 2 : start + 3] == "-" and text[start + 3 : start + 4].isspace()
        body = _GO_BODY.match(text, start + 2 + trims_left)
        if body is None:
            raise ParseError("a template action is never closed", start)
        end = body.end()
        trims_right = re.search(r"\s-\}\}\Z", body[0][-4:]) is not None
        yield _go_action(start, end, body[0].removesuffix("-}}" if trims_right else "}}").strip())


def _go_action(start: int, end: int, code: str) -> Action:
    control = _GO_WORD.fullmatch(code)
    if control is None:
        return Action(start, end, Does.NOTHING if _GO_SILENT.match(code) else Does.OUTPUT, code=code)
    word, rest = control.groups()
    if word.startswith("else"):
        return Action(start, end, Does.BRANCH, word.removeprefix("else").strip(), rest)
    return Action(start, end, Does.CLOSE if word == "end" else Does.OPEN, "with" if word == "block" else word, rest)


def _jinja(text: str) -> Iterator[Action]:
    end = 0
    while opening := _JINJA_OPENING.search(text, end):
        start, sign = opening.start(), opening[0][1]
        end = text.find("}}" if sign == "{" else sign + "}", start + 2) + 2
        if end < 2:
            raise ParseError("a template expression is never closed", start)
        code = text[start + 2 : end - 2].strip("-+ \t\r\n")
        if sign == "%":
            yield _statement(start, end, code, _JINJA_WORDS)
        else:
            yield Action(start, end, Does.OUTPUT if sign == "{" else Does.NOTHING, code=code)


def _terraform(text: str) -> Iterator[Action]:
    for match in _TERRAFORM.finditer(text):
        code = match[2].strip("~ \t")
        if match[1] == "%":
            yield _statement(match.start(), match.end(), code, _JINJA_WORDS)
        else:
            yield Action(match.start(), match.end(), Does.OUTPUT, code=code)


def _ytt(text: str) -> Iterator[Action]:
    for match in _YTT.finditer(text):
        before = text[text.rfind("\n", 0, match.start()) + 1 : match.start()].rstrip()
        if before.endswith((":", "-")):
            yield Action(match.start(), match.end(), Does.OUTPUT, code=match[1])
        elif not before and "/end" not in match[1].split()[0]:  # `if/end` travels with its field, as a comment
            yield _statement(match.start(), match.end(), match[1].removesuffix(":"), _YTT_WORDS)


def _erb(text: str) -> Iterator[Action]:
    for match in _ERB.finditer(text, 0, text.rfind("%>") + 2):
        code = match[2].strip()
        if match[1]:
            yield Action(*match.span(), Does.OUTPUT if match[1] == "=" else Does.NOTHING, code=code)
        elif _ERB_LOOP.search(code):
            yield Action(*match.span(), Does.OPEN, "range", code)
        else:
            yield _statement(*match.span(), re.sub(r"^unless\b", "if not", code), _RUBY_WORDS)


def _statement(start: int, end: int, code: str, words: dict[str, tuple[Does, str]]) -> Action:
    first, rest = [*code.split(None, 1), "", ""][:2]
    does, word = words.get(first, (Does.NOTHING, ""))
    return Action(start, end, does, word, rest if does in (Does.OPEN, Does.BRANCH) else code)
