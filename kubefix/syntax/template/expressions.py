"""Parses the pipelines of Go templates."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

_TOKEN = re.compile(r"""\s*("(?:[^"\\]|\\.)*"|`[^`]*`|:=|[()|=,]|[^\s()|=,:"`]+)""")
_WORDS = {"true": True, "false": False, "nil": None}
MAX_NESTING = 40


class Unknown(Exception):
    """An expression's value cannot be worked out without running Helm."""


@dataclass(frozen=True)
class Literal:
    value: object


@dataclass(frozen=True)
class Field:
    """`names` under a variable, the dot (`.`), or an expression in parentheses."""

    base: str | Expression
    names: tuple[str, ...]


@dataclass(frozen=True)
class Call:
    """`a | f b` is `f b a`."""

    function: str | Field
    arguments: tuple[Expression, ...]


Expression: TypeAlias = Literal | Field | Call


@dataclass(frozen=True)
class Statement:
    expression: Expression
    variables: tuple[str, ...] = ()
    declares: bool = False


@lru_cache(maxsize=4096)
def parse(code: str) -> Statement:
    tokens = _tokens(code)
    for index, token in enumerate(tokens[:4]):  # `$key, $value :=` is the longest
        if token in (":=", "="):
            return Statement(_whole(tokens[index + 1 :]), tuple(tokens[:index:2]), declares=token == ":=")
    return Statement(_whole(tokens))


def _tokens(code: str) -> list[str]:
    matches = list(_TOKEN.finditer(code))
    if "".join(match[0] for match in matches) != code.rstrip():
        raise Unknown
    # A field right after a parenthesis belongs to it.
    return [")" + m[1] if m[0].startswith(".") and code.endswith(")", 0, m.start()) else m[1] for m in matches]


def _whole(tokens: list[str]) -> Expression:
    stack = tokens[::-1]
    expression = _pipeline(stack, 0)
    if stack:
        raise Unknown
    return expression


def _pipeline(tokens: list[str], depth: int) -> Expression:
    piped: tuple[Expression, ...] = ()
    while True:
        operands = []
        while tokens and tokens[-1] not in ("|", ")"):
            operands.append(_operand(tokens, depth))
        if not operands:
            raise Unknown
        result, arguments = operands[0], (*operands[1:], *piped)
        if arguments:
            if isinstance(result, Literal):
                raise Unknown
            result = Call(result.function if isinstance(result, Call) else result, arguments)
        if not tokens or tokens[-1] == ")":
            return result
        tokens.pop()
        piped = (result,)


def _operand(tokens: list[str], depth: int) -> Expression:
    token = tokens.pop()
    if token == "(" and depth < MAX_NESTING:
        inner = _pipeline(tokens, depth + 1)
        if not tokens:
            raise Unknown
        tokens.pop()
        return Field(inner, tuple(tokens.pop()[2:].split("."))) if tokens and tokens[-1][:2] == ")." else inner
    if token[0] == "`":
        return Literal(token[1:-1])
    if token[0] in ".$":
        base, *names = token.split(".")
        return Field(base or ".", tuple(filter(None, names)))
    if token in _WORDS:
        return Literal(_WORDS[token])
    if token.isidentifier():
        return Call(token, ())
    try:
        return Literal(json.loads(token))
    except (ValueError, RecursionError):
        raise Unknown from None
