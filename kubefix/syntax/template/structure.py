"""A template as nested blocks, and which of their branches a set of choices takes."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple, TypeAlias

from kubefix.syntax.document import ParseError
from kubefix.syntax.template.actions import Action, Dialect, Does, scan
from kubefix.syntax.text import newline_of

MAX_NESTING = 60
Choices: TypeAlias = Mapping[str, bool]  # by `Condition.key`; one that is left out holds
_START = attrgetter("start")
_DECLARATION = re.compile(r"^\$\w*(\s*,\s*\$\w+)?\s*:?=\s*")
_USES_DOT = re.compile(r'(?<![\w$)"])\.')
_NEGATION = re.compile(r"not (?:\( ?((?:[^()]|\((?:[^()]|\([^()]*\))*\))*?) ?\)|([^\s()]+))")
_FIELD = r"[$.][\w.]*|\(toString [$.][\w.]*\)"
_COMPARISON = re.compile(
    rf'(?P<operator>eq|ne) (?:(?P<left>{_FIELD}) "(?P<word>\w+)"|"(?P<first>\w+)" (?P<right>{_FIELD}))'
)


class Condition(NamedTuple):
    """Conditions with one key are one question, so a view never answers it both ways."""

    key: str
    code: str
    holds: bool = True  # False for `not code`


def uses_dot(code: str) -> bool:
    return _USES_DOT.search(re.sub(r'"[^"]*"', '""', code)) is not None


def condition(code: str, scope: str) -> Condition:
    """`scope` names the `with` and `range` blocks around it, which change what the dot means."""
    code = " ".join(_DECLARATION.sub("", code).split())
    negation = _NEGATION.fullmatch(code)
    if negation:
        code = negation[1] or negation[2] or code
    question, holds = code.replace("$.", "."), negation is None
    if comparison := _COMPARISON.fullmatch(question):
        value = (comparison["left"] or comparison["right"]).removeprefix("(toString ").removesuffix(")")
        question = f'eq {value} "{comparison["word"] or comparison["first"]}"'
        holds = holds == (comparison["operator"] == "eq")
        code = "eq" + code[2:]
    return Condition((scope if uses_dot(code) else "") + question, code, holds)


class Text(NamedTuple):
    start: int
    end: int


@dataclass(eq=False)
class Branch:
    action: Action
    condition: Condition | None  # None after a bare else, and for a loop with no else
    scope: str
    parts: list[Part] = field(default_factory=list)
    end: int = 0


@dataclass(eq=False)
class Block:
    word: str
    scope: str
    start: int
    end: int = 0
    branches: list[Branch] = field(default_factory=list)

    def taken(self, choices: Choices) -> Branch | None:
        if self.word == "define":
            return None
        for branch in self.branches:
            if branch.condition is None or choices.get(branch.condition.key, True) == branch.condition.holds:
                return branch
        return None

    def choices_for(self, wanted: Branch | None) -> dict[str, bool]:
        """The choices that take this branch, or none at all."""
        choices = {}
        for branch in self.branches:
            if branch.condition:
                choices[branch.condition.key] = branch.condition.holds == (branch is wanted)
            if branch is wanted:
                break
        return choices


Part: TypeAlias = Text | Action | Block


class Template:
    def __init__(self, text: str, dialect: Dialect = Dialect.GO, path: Path = Path()) -> None:
        self.path = path
        self.text = text
        self.dialect = dialect
        self.newline = newline_of(text)
        self.parts: list[Part] = []
        self.blocks: list[Block] = []  # outer ones first
        self.actions = list(scan(text, dialect))
        open_blocks: list[Block] = []
        position = 0
        for action in self.actions:
            parts = open_blocks[-1].branches[-1].parts if open_blocks else self.parts
            parts.append(Text(position, action.start))
            position = action.end
            if action.does is Does.OPEN:
                if len(open_blocks) == MAX_NESTING:
                    raise ParseError(f"template blocks nest deeper than the limit of {MAX_NESTING}", action.start)
                scope = open_blocks[-1].branches[-1].scope if open_blocks else ""
                open_blocks.append(Block(action.word, scope, action.start))
                parts.append(open_blocks[-1])
                self.blocks.append(open_blocks[-1])
                _add_branch(open_blocks[-1], action)
            elif action.does in (Does.BRANCH, Does.CLOSE):
                if not open_blocks:
                    raise ParseError("a template action continues or ends no block", action.start)
                open_blocks[-1].branches[-1].end = action.start
                if action.does is Does.BRANCH:
                    _add_branch(open_blocks[-1], action)
                else:
                    open_blocks.pop().end = action.end
            else:
                parts.append(action)
        if open_blocks:
            raise ParseError("a template block is never ended", open_blocks[-1].start)
        self.parts.append(Text(position, len(text)))

    @property
    def definitions(self) -> dict[str, Block]:
        return {block.branches[0].action.code.strip('"` '): block for block in self.blocks if block.word == "define"}

    def around(self, position: int) -> list[tuple[Block, Branch]]:
        """The branches that hold a position, the outermost first."""
        around, parts = [], self.parts
        while isinstance(block := parts[bisect_left(parts, position, 1, key=_START) - 1], Block):
            branch = next((each for each in block.branches if each.action.end <= position <= each.end), None)
            if branch is None:
                break
            around.append((block, branch))
            parts = branch.parts
        return around

    def actions_in(self, start: int, end: int) -> list[Action]:
        """Those that start in a span."""
        return self.actions[bisect_left(self.actions, start, key=_START) : bisect_left(self.actions, end, key=_START)]

    def scope_at(self, position: int) -> str:
        around = self.around(position)
        return around[-1][1].scope if around else ""

    def root_at(self, position: int) -> str:
        """What must stand before `.Values` and the like here."""
        return "$" if self.scope_at(position) else ""

    def choices_at(self, position: int) -> dict[str, bool]:
        """The choices that it takes to reach a position."""
        choices: dict[str, bool] = {}
        for block, branch in self.around(position):
            choices |= block.choices_for(branch)
        return choices

    def reaches(self, position: int, choices: Choices) -> bool:
        return all(block.taken(choices) is branch for block, branch in self.around(position))

    def skips(self, position: int, answer: Callable[[Action], bool | None]) -> bool:
        """Whether the answers that are known lead past a position."""
        tried = ((each, own) for block, own in self.around(position) for each in block.branches)
        return any(
            each.action.word and each.end <= own.end and answer(each.action) is (each is not own) for each, own in tried
        )

    def undefined_variables(self) -> list[str]:
        return sorted(_undefined(self.parts, {"$"})) if self.dialect is Dialect.GO else []


def _add_branch(block: Block, action: Action) -> None:
    moves_dot = action.word in ("with", "range", "define")
    asks = condition(action.code, block.scope) if action.word in ("if", "with") else None
    scope = f"{block.scope}[{action.word} {action.code}]" if moves_dot else block.scope
    block.branches.append(Branch(action, asks, scope))
    if block.word == "range" and not action.word:
        block.branches[0].condition = condition(block.branches[0].action.code, block.scope)


def _undefined(parts: list[Part], known: set[str]) -> Iterator[str]:
    def read(action: Action, known: set[str]) -> set[str]:
        declaration = _DECLARATION.match(action.code)
        if declaration and ":=" in declaration[0]:
            known.update(re.findall(r"\$\w*", declaration[0]))
        return set(re.findall(r"\$\w*", re.sub(r'(?s)"[^"]*"|`[^`]*`|^/\*.*', "", action.code))) - known

    for part in parts:
        if isinstance(part, Action):
            yield from read(part, known)
        elif isinstance(part, Block):
            inner = set(known)
            for branch in part.branches:
                yield from read(branch.action, inner)
                yield from _undefined(branch.parts, set(inner))
