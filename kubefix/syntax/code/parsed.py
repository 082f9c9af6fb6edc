"""What every programming language offers, and how its literals become trees."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from itertools import chain
from typing import Any, ClassVar, NamedTuple

from kubefix.syntax.braces import BraceWriter, Span
from kubefix.syntax.code.strings import Quoted
from kubefix.syntax.document import ParseError
from kubefix.tree.nodes import SPREAD, Entry, Mapping, Node, Opaque, Scalar, Sequence, Value, text_at

MAX_DEPTH = 100
_NUMBER = re.compile(r"-?(?:0|[1-9][\d_]{0,20})(\.\d+)?")
OBJECT_KEYS = {"apiVersion", "kind"}


class Member(NamedTuple):
    """A field or an item as a parser gives it. With the key `SPREAD` it has no `value`."""

    key: str | None
    span: Span
    key_end: int
    value_start: int
    value: Any = None

    @classmethod
    def spread(cls, span: Span) -> Member:
        return cls(SPREAD, span, span[0], span[0])

    @classmethod
    def item(cls, span: Span, value: Any) -> Member:
        return cls(None, span, span[0], span[0], value)


class Binding(NamedTuple):
    """A place that gives a name a value. `value` is the parser's node, where there is one."""

    name: str
    scope: Span
    value: Any = None
    is_exported: bool = False
    later: Any = None  # the value of an assignment to a variable that is declared elsewhere


class Constant(NamedTuple):
    name: str
    value: str
    span: Span
    uses: int
    is_exported: bool


class ParsedCode(ABC):
    """A parsed file, or with `lead` the one expression that starts there. Raises `ParseError`."""

    around_expression: ClassVar[tuple[str, str]]  # what makes a file of an expression
    words: ClassVar[dict[str, Value]] = {"true": True, "false": False, "null": None}

    def __init__(self, text: str, lead: int | None = None) -> None:
        self.text = text
        before, after = ("", "") if lead is None else self.around_expression
        self.shift = len(before)
        self.mappings: dict[Span, Any] = {}
        self.strings: list[Quoted] = []
        self.escaped: set[Span] = set()  # expressions with an apiVersion that JSON strings hold
        self.comments: list[Span] = []
        self.bindings: dict[str, list[Binding]] = {}
        self.uses: dict[str, list[int]] = {}  # where each name is read
        try:
            self.parse(before + " " * (lead or 0) + text[lead:] + after)
        except RecursionError:
            raise ParseError("the code is nested too deeply", 0) from None

    @abstractmethod
    def parse(self, view: str) -> None:
        """Fills the lists. An offset into `view`, less `shift`, is one into `text`."""

    @abstractmethod
    def span(self, raw: Any) -> Span: ...

    @abstractmethod
    def fields(self, raw: Any) -> Iterable[Member] | None:
        """None unless this is a mapping."""

    @abstractmethod
    def items(self, raw: Any) -> Iterable[Member] | None:
        """None unless this is a list."""

    @abstractmethod
    def quoted(self, raw: Any) -> Quoted | None:
        """None unless this is a string."""

    @abstractmethod
    def writer(self, root: Node) -> BraceWriter: ...

    def unwrapped(self, raw: Any) -> Any:
        """An expression without the brackets and casts around it."""
        return raw

    def tidied(self, text: str, lead: int | None = None) -> str:
        """Edited text, laid out as the language's formatter had laid out this one."""
        return text

    def source(self, raw: Any) -> str:
        start, end = self.span(raw)
        return self.text[start:end]

    @cached_property
    def objects(self) -> list[Span]:
        """The mappings that have an apiVersion and a kind, the outer ones first."""
        keyed = ((span, {field.key for field in self.fields(raw) or ()}) for span, raw in self.mappings.items())
        return sorted(span for span, keys in keyed if keys >= OBJECT_KEYS)

    def read(self, raw: Any, depth: int = 0) -> Node:
        raw = self.unwrapped(raw)
        start, end = self.span(raw)
        if depth > MAX_DEPTH:
            raise ParseError(f"nesting is deeper than the limit of {MAX_DEPTH} levels", start)
        if (fields := self.fields(raw)) is not None:
            return Mapping((self._entry(field, depth) for field in _last_wins(list(fields))), start, end)
        if (items := self.items(raw)) is not None:
            return Sequence((self._entry(item, depth) for item in items), start, end)
        return self.scalar(raw) or Opaque(self.text[start:end], start, end)

    def scalar(self, raw: Any) -> Scalar | None:
        """None unless this is a literal string, number, boolean or null."""
        if quoted := self.quoted(raw := self.unwrapped(raw)):
            return None if quoted.interpolations else Scalar(quoted.value(self.text), *quoted.span)
        if (source := self.source(raw)) in self.words:
            return Scalar(self.words[source], *self.span(raw))
        number = _NUMBER.fullmatch(source)
        return Scalar((float if number[1] else int)(source.replace("_", "")), *self.span(raw)) if number else None

    def _entry(self, member: Member, depth: int) -> Entry:
        start, end = member.span
        value = Opaque(self.text[start:end], start, end) if member.key == SPREAD else self.read(member.value, depth + 1)
        return Entry(member.key, value, start, member.key_end, member.value_start, end)

    def bindings_at(self, name: str, position: int) -> list[Binding]:
        """Everything that sets the variable which this name means here."""
        visible = [each for each in self.bindings.get(name, ()) if each.scope[0] <= position <= each.scope[1]]
        innermost = max((each.scope[0] for each in visible), default=0)
        return [each for each in visible if each.scope[0] == innermost]

    def bind(self, binding: Binding) -> None:
        self.bindings.setdefault(binding.name, []).append(binding)

    def constant(self, name: str, position: int) -> Constant | None:
        """The string that a name stands for here, if it is set only once."""
        bindings = self.bindings_at(name, position)
        node = self.scalar(bindings[0].value) if len(bindings) == 1 and bindings[0].value else None
        if node is None or (value := text_at(node)) is None:
            return None
        return Constant(name, value, (node.start, node.end), len(self.uses_of(bindings[0])), bindings[0].is_exported)

    def uses_of(self, binding: Binding) -> list[int]:
        return [use for use in self.uses.get(binding.name, ()) if binding in self.bindings_at(binding.name, use)]

    def assigned(self, target: Span) -> Any:
        """The parser's node for the value that a statement gives to this field, where the language can tell."""
        return None

    def expression(self) -> Any:
        """The parser's node for a text that is one expression."""
        return self.expression_at((0, len(self.text)))

    def expression_at(self, span: Span) -> Any:
        """The parser's node, where the language can tell."""
        return None

    def arguments(self, callee_end: int) -> list[Any] | None:
        """The positional ones of the call whose function's name ends here."""
        return None

    def made_by(self, raw: Any) -> tuple[Any, bool] | None:
        """The expression that gives this one's value, as in `apply`, or (with True) each of its items, as in `map`."""
        return None

    def branches(self, raw: Any) -> list[Any]:
        """The two values of a conditional expression."""
        return []

    def bindings_of(self, span: Span) -> list[Binding]:
        """The names that are given the expression here."""
        return [binding for at, binding in self._valued if at == span]

    @cached_property
    def _valued(self) -> list[tuple[Span, Binding]]:
        return [(self.span(self.unwrapped(each.value)), each) for each in chain(*self.bindings.values()) if each.value]

    def is_string(self, position: int) -> bool:
        """Whether a string holds this as text, outside its interpolations."""
        index = bisect_left(self._texts, (position + 1,))
        return index > 0 and position < self._texts[index - 1][1]

    @cached_property
    def _texts(self) -> list[Span]:
        edges = (
            [s.body[0], *(edge for each in s.interpolations for edge in each[:2]), s.body[1]] for s in self.strings
        )
        return sorted(span for each in edges for span in zip(each[::2], each[1::2], strict=True))

    def is_comment(self, position: int) -> bool:
        index = bisect_left(self.comments, (position + 1,))
        return index > 0 and position < self.comments[index - 1][1]


def _last_wins(fields: list[Member]) -> list[Member]:
    """A field that a later one overrides stays in the text, as something that no rule can rely on."""
    last = {field.key: field.span for field in fields}
    return [field if last[field.key] == field.span else Member.spread(field.span) for field in fields]
