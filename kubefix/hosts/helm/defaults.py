"""Tells the rules what a chart's actions print by default, and tries both outcomes where a release's value decides."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from textwrap import dedent

from kubefix.engine.objects import NAMES
from kubefix.hosts.helm.chart import Chart
from kubefix.syntax.document import ParseError
from kubefix.syntax.template.actions import Action
from kubefix.syntax.template.evaluate import UNKNOWN_TEXT
from kubefix.syntax.template.expressions import Call, Expression, Unknown, parse
from kubefix.syntax.template.masks import Mask
from kubefix.syntax.template.merge import IfTest
from kubefix.syntax.template.scopes import ValuePath
from kubefix.syntax.template.structure import Block, Choices, condition
from kubefix.syntax.template.view import BLANK
from kubefix.syntax.text import Edit, apply_edits
from kubefix.syntax.yaml.parse import Parsed
from kubefix.tree.nodes import Collection, Node, Scalar, build, plain

_FORMATTERS = ("indent", "nindent", "trim", "toYaml", "toJson")
_FILTERS = ("omit", "unset")
_GIVES_NUMBER = ("int", "int64", "atoi", "add", "add1", "sub", "mul")
_PRINTS_LINES = re.compile(r"\b(toYaml|toJson|n?indent)\b")


@dataclass(frozen=True)
class ValueTest:
    """A question about a user's value, with a sample for each answer."""

    test: IfTest
    yes: Node
    no: Node
    # For yes and for no, the answers to the template's own tests of the same value.
    implied: Mapping[bool, Choices] = field(default_factory=dict)

    def choices(self, answer: bool) -> Choices:
        return {**self.implied.get(answer, {}), self.test.key: answer}


class Defaults:
    """Spans are those of whole values in the template, which may mix text and outputs."""

    def __init__(self, mask: Mask, chart: Chart | None) -> None:
        self.mask = mask
        self.chart = chart
        self._known: dict[tuple[int, int], Node | None] = {}

    def __call__(self, start: int, end: int, key: str | None) -> Node | None:
        """A sample for what no user's value decides, and for what rules can do nothing without."""
        if (start, end) not in self._known:
            self._known[start, end] = self._sample(start, end, key)
        return self._known[start, end]

    def _sample(self, start: int, end: int, key: str | None) -> Node | None:
        if self.chart is None:
            return None
        outputs = self.mask.outputs_in(start, end)
        is_structure = any(output.column is not None for output in outputs) or _PRINTS_LINES.search(
            self._text(start, end)
        )
        sample = self.default(start, end)
        is_constant = isinstance(sample, Scalar) and len(outputs) == 1 and not self.chart.evaluator.trace.values
        if is_structure or is_constant or key in NAMES:
            return sample
        return BLANK if sample and plain(sample) in (None, "") else None

    def default(self, start: int, end: int) -> Node | None:
        """What a value is with the chart's own values."""
        if self.chart is None or self._text(start, end).lstrip().startswith(("|", ">")):
            return None
        outputs = self.mask.outputs_in(start, end)
        if (path := self.value_path(start, end)) is not None and isinstance(node := self.chart.value(path), Collection):
            return node
        printed = [self.mask.printed(output.part) for output in outputs]
        if None in printed or UNKNOWN_TEXT in printed:
            return None
        edits = (Edit(h.start - start, h.end - start, text or "") for h, text in zip(outputs, printed, strict=True))
        try:
            return build(plain(Parsed(dedent(apply_edits(self._text(start, end), edits))).root))
        except ParseError:
            return None

    def operand(self, start: int, end: int) -> str | None:
        """The code of the action that makes up a value, quotes aside, as the argument of a function."""
        is_quoted = self._text(start, end).startswith(("'", '"'))
        action = self._only_action(start + 1, end - 1) if is_quoted else self._only_action(start, end)
        return _operand(action) if action else None

    def value_path(self, start: int, end: int) -> ValuePath | None:
        """The chart's value that stands here unchanged."""
        action = self._only_action(start, end)
        expression = _unformatted(action) if action else None
        if self.chart is None or action is None or expression is None:
            return None
        try:
            return self.chart.evaluator.path(self.mask.template, action, expression)
        except Unknown:
            return None

    def settle(self, start: int, end: int, test: object) -> Node | ValueTest | None:
        """The answer to a rule that asked `test` of an expression."""
        asks_type = test in ({"is": "string"}, {"is": "integer"})
        action = self._only_action(start, end)
        if asks_type and action is None and not self._is_one_output(start, end):
            has_letters = re.search(r"[A-Za-z\"']", re.sub(r"\{\{.*?\}\}", "", self._text(start, end)))
            return Scalar("name") if has_letters else None
        if asks_type and action is None:
            return self._type_of_branches(start, end)
        if self.chart is None:
            return None
        default = self.default(start, end)
        if asks_type and action:
            return self._type(action, default, self.value_path(start, end))
        if isinstance(test, str) and action and (operand := _operand(action)):
            return self._comparison(self._test(f"eq (toString {operand}) {json.dumps(test)}", action), test, default)
        return default

    def _comparison(self, test: IfTest, word: str, default: Node | None) -> ValueTest:
        """A value that is not this word is taken to be another that the chart names, unless it may be empty."""
        stem = test.key.removesuffix(f'{word}"')
        blocks = self.mask.template.blocks
        keys = (each.condition.key for block in blocks for each in block.branches if each.condition)
        words = {key: match[1] for key in keys if (match := re.fullmatch(re.escape(stem) + r'(\w+)"', key))}
        other = next(each for each in (plain(default), *words.values(), "other") if each not in (word, None))
        implied = {True: word, False: other} if plain(default) else {True: word}
        answers = {answer: {key: each == value for key, each in words.items()} for answer, value in implied.items()}
        return ValueTest(test, Scalar(word), build(other), answers)

    def _type_of_branches(self, start: int, end: int) -> Node | None:
        """For a block within a line, if its branches all print a number or all print a name."""
        block = self.mask.outputs_in(start, end)[0].part
        assert isinstance(block, Block)
        texts = [self._text(branch.action.end, branch.end).strip() for branch in block.branches]
        if all(text.isdecimal() for text in texts):
            return Scalar(1)
        return Scalar("name") if all(re.match(r"[A-Za-z]", text) for text in texts) else None

    def _type(self, action: Action, default: Node | None, path: ValuePath | None) -> Node | ValueTest | None:
        assert self.chart is not None
        function = action.code.rpartition("|")[2].split()[0]
        if function in ("quote", "squote"):
            return Scalar("name")
        if function in _GIVES_NUMBER or (isinstance(plain(default), int) and path in self.chart.port_numbers):
            return Scalar(1)
        if operand := _operand(action):
            return ValueTest(
                self._test(f'regexMatch "^[0-9]+$" (toString {operand})', action), Scalar(1), Scalar("name")
            )
        return None

    def _test(self, code: str, action: Action) -> IfTest:
        key = condition(code, self.mask.template.scope_at(action.start)).key
        return IfTest(key, code, action.start, is_about_a_value=True)

    def _text(self, start: int, end: int) -> str:
        return self.mask.template.text[start:end]

    def _is_one_output(self, start: int, end: int) -> bool:
        outputs = self.mask.outputs_in(start, end)
        return len(outputs) == 1 and self._text(start, end).strip() == self._text(outputs[0].start, outputs[0].end)

    def _only_action(self, start: int, end: int) -> Action | None:
        """The action that makes up a whole value."""
        outputs = self.mask.outputs_in(start, end)
        is_only = self._is_one_output(start, end)
        return outputs[0].part if is_only and isinstance(outputs[0].part, Action) else None


def _unformatted(action: Action) -> Expression | None:
    try:
        expression = parse(action.code).expression
    except Unknown:
        return None
    while isinstance(expression, Call) and expression.function in (*_FORMATTERS, *_FILTERS) and expression.arguments:
        expression = expression.arguments[0 if expression.function in _FILTERS else -1]
    return expression


def _operand(action: Action) -> str | None:
    """An action's code as the argument of a function."""
    code = re.sub(r"\s*\|\s*s?quote$", "", re.sub(r"^template\b", "include", action.code))
    if "\n" in code or re.match(r"s?quote\b", code):
        return None
    return f"({code})" if " " in code else code
