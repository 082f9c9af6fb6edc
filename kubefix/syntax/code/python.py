"""Python."""

from __future__ import annotations

import keyword
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import ClassVar

import libcst as cst
from libcst.metadata import MetadataWrapper, PositionProvider

from kubefix.syntax.braces import Span
from kubefix.syntax.code.names import MODEL_CLASS, camel_case
from kubefix.syntax.code.parsed import Binding, Member, ParsedCode
from kubefix.syntax.code.python_strings import joined, quoted_part
from kubefix.syntax.code.python_writer import CAMEL_KEYWORDS, DICT, KEYWORDS, PythonWriter
from kubefix.syntax.code.strings import Interpolation, Quoted
from kubefix.syntax.document import ParseError
from kubefix.tree.nodes import Node, text_at

_UNPARSABLE = re.compile("[\0\ud800-\udfff]")
_BRACKET = re.compile(r"[\[\](){}]")
_MAX_BRACKETS = 200  # Python's own limit. Far deeper nesting would overflow the parser's stack.
_STRINGS = (cst.SimpleString, cst.FormattedString, cst.ConcatenatedString)
_UNPACKING = (cst.Element, cst.StarredElement, cst.Tuple, cst.List)


def _with_parents(node: cst.CSTNode) -> Iterator[tuple[cst.CSTNode, cst.CSTNode]]:
    for child in node.children:
        yield child, node
        yield from _with_parents(child)


def last_name(raw: cst.CSTNode) -> str:
    """`C` for `a.b.C`, and for a call of it."""
    raw = raw.func if isinstance(raw, cst.Call) else raw
    return raw.attr.value if isinstance(raw, cst.Attribute) else raw.value if isinstance(raw, cst.Name) else ""


class Python(ParsedCode):
    around_expression = ("(", "\n)")
    words: ClassVar = {"True": True, "False": False, "None": None}

    def parse(self, view: str) -> None:
        self._line_starts = [0, *(match.end() for match in re.finditer(r"\r\n?|\n", view))]
        module = self._module(view)
        self._positions = MetadataWrapper(module, unsafe_skip_copy=True).resolve(PositionProvider)
        self.parents = dict(_with_parents(module))  # of every node, in the order of the text
        for node, parent in self.parents.items():
            if isinstance(node, cst.Comment):
                self.comments.append(self.span(node))
            elif isinstance(node, cst.Dict | cst.Call) and self.fields(node) is not None:
                self.mappings[self.span(node)] = node
            elif isinstance(node, cst.Name):
                self._name(node, parent)
            elif self._is_data(parent) and (quoted := self.quoted(node)):
                self.strings.append(quoted)

    def _module(self, view: str) -> cst.Module:
        depth = 0
        for bracket in _BRACKET.finditer(view):
            depth = depth + 1 if bracket[0] in "[({" else max(0, depth - 1)
            if depth > _MAX_BRACKETS:
                raise RecursionError
        try:
            return cst.parse_module(_UNPARSABLE.sub("_", view))
        except cst.ParserSyntaxError as error:
            line = self._line_starts[min(error.raw_line, len(self._line_starts)) - 1]
            raise ParseError("the code has a syntax error", min(line, len(self.text) - 1)) from None
        except (cst.CSTValidationError, cst.CSTLogicError):
            raise ParseError("the code has a syntax error", 0) from None

    def _is_data(self, parent: cst.CSTNode) -> bool:
        """Whether a string here is neither a docstring nor part of a longer one."""
        return bool(self.shift) if isinstance(parent, cst.Expr) else not isinstance(parent, cst.ConcatenatedString)

    def writer(self, root: Node) -> PythonWriter:
        return PythonWriter(self, root, {span[0]: self._opening(raw) for span, raw in self.mappings.items()})

    def _opening(self, raw: cst.Dict | cst.Call) -> tuple[str, int]:
        """A mapping's notation, and the offset at which its fields may start."""
        if isinstance(raw, cst.Dict):
            return "", self.span(raw)[0] + 1
        start = self.text.index("(", self._outer(raw.func)[1]) + 1
        if last_name(raw) == "dict":
            return DICT, start
        commas = [argument.comma for argument in raw.args if is_positional(argument)]
        is_camel = any(argument.keyword and not argument.keyword.value.islower() for argument in raw.args)
        notation = CAMEL_KEYWORDS if is_camel else KEYWORDS
        return notation, self.span(commas[-1])[1] if commas and isinstance(commas[-1], cst.Comma) else start

    def span(self, raw: cst.CSTNode) -> Span:
        where = self._positions[raw]
        start, end = (self._line_starts[at.line - 1] + at.column - self.shift for at in (where.start, where.end))
        return start, end

    def _outer(self, raw: cst.BaseExpression) -> Span:
        """The span with its round brackets."""
        return (self.span(raw.lpar[0])[0], self.span(raw.rpar[-1])[1]) if raw.lpar else self.span(raw)

    def expression(self) -> cst.CSTNode:
        return next(node.value for node in self.parents if isinstance(node, cst.Expr))

    def assigned(self, target: Span) -> cst.CSTNode | None:
        statements = (node for node in self.parents if isinstance(node, cst.Assign))
        return next((each.value for each in statements if self.span(each.targets[-1].target) == target), None)

    def enclosing(self, node: cst.CSTNode, *types: type) -> cst.CSTNode | None:
        around = self.parents.get(node)
        while around is not None and not isinstance(around, types):
            around = self.parents.get(around)
        return around

    def _name(self, node: cst.Name, parent: cst.CSTNode) -> None:
        if getattr(parent, "attr", None) is node or getattr(parent, "keyword", None) is node:
            return
        target: cst.CSTNode = node
        while isinstance(self.parents[target], _UNPACKING):
            target = self.parents[target]
        around = self.parents[target]
        is_named = isinstance(parent, cst.Param | cst.AsName | cst.NameItem | cst.ImportAlias) and parent.name is node
        if not is_named and getattr(around, "target", None) is not target:
            self.uses.setdefault(node.value, []).append(self.span(node)[0])
            return
        value: cst.CSTNode | None = parent if isinstance(parent, cst.Param) else None
        if isinstance(parent, cst.AssignTarget | cst.AnnAssign):
            value = getattr(self.parents[parent] if isinstance(parent, cst.AssignTarget) else parent, "value", None)
        scope = self.enclosing(node, cst.FunctionDef, cst.Lambda, cst.ClassDef)
        span = (0, len(self.text)) if scope is None or isinstance(parent, cst.NameItem) else self.span(scope)
        # A class attribute is read through the class too, where this cannot see it.
        self.bind(Binding(node.value, span, value, is_exported=isinstance(scope, cst.ClassDef)))

    def fields(self, raw: cst.CSTNode) -> Iterable[Member] | None:
        if isinstance(raw, cst.Dict):
            return map(self._element, raw.elements)
        if not isinstance(raw, cst.Call):
            return None
        name, keywords = last_name(raw), {argument.keyword.value for argument in raw.args if argument.keyword}
        if isinstance(raw.func, cst.Name) and name == "dict":
            return (self._argument(argument, is_snake=False) for argument in raw.args)
        is_model = MODEL_CLASS.fullmatch(name) and not any(map(is_positional, raw.args))
        if is_model or ("kind" in keywords and keywords & {"api_version", "apiVersion"}):
            return (self._argument(argument, is_snake=True) for argument in raw.args if not is_positional(argument))
        return None

    def _element(self, raw: cst.BaseDictElement) -> Member:
        start, end = self._outer(raw.value)
        if not isinstance(raw, cst.DictElement):
            return Member.spread((self.text.rindex("**", 0, start), end))
        key, (key_start, key_end) = text_at(self.scalar(raw.key)), self._outer(raw.key)
        if key is None:
            return Member.spread((key_start, end))
        return Member(key, (key_start, end), key_end, start, raw.value)

    def _argument(self, raw: cst.Arg, is_snake: bool) -> Member:
        start, end = self._outer(raw.value)
        if raw.keyword is None:
            return Member.spread((self.text.rindex(raw.star, 0, start), end))
        name, (key_start, key_end) = raw.keyword.value, self.span(raw.keyword)
        is_reserved = keyword.iskeyword(name.strip("_"))
        key = name if not is_snake else name.strip("_") if is_reserved else camel_case(name)
        return Member(key, (key_start, end), key_end, start, raw.value)

    def items(self, raw: cst.CSTNode) -> Iterable[Member] | None:
        return map(self._item, raw.elements) if isinstance(raw, cst.List) else None

    def _item(self, raw: cst.BaseElement) -> Member:
        start, end = self._outer(raw.value)
        if isinstance(raw, cst.StarredElement):
            return Member.spread((self.text.rindex("*", 0, start), end))
        return Member.item((start, end), raw.value)

    def quoted(self, raw: cst.CSTNode) -> Quoted | None:
        if not isinstance(raw, _STRINGS):
            return None
        parts = [quoted_part(self.text, self.span(part), self._interpolations(part)) for part in _parts(raw)]
        return replace(joined([part for part in parts if part]), span=self.span(raw)) if all(parts) else None

    def _interpolations(self, raw: cst.CSTNode) -> list[Interpolation]:
        parts = raw.parts if isinstance(raw, cst.FormattedString) else ()
        return [Interpolation(*self.span(part)) for part in parts if isinstance(part, cst.FormattedStringExpression)]


def is_positional(argument: cst.Arg) -> bool:
    return argument.keyword is None and argument.star != "**"


def _parts(raw: cst.CSTNode) -> Iterator[cst.CSTNode]:
    while isinstance(raw, cst.ConcatenatedString):
        yield raw.left
        raw = raw.right
    yield raw
