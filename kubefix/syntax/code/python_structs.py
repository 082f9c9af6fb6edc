"""Python as Pulumi and cdk8s programs write it, in which the call of any class with keywords is a mapping."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

import libcst as cst

from kubefix.syntax.braces import Span
from kubefix.syntax.code.parsed import Member
from kubefix.syntax.code.python import Python, is_positional, last_name
from kubefix.tree.nodes import Node, Opaque


class PythonStructs(Python):
    def fields(self, raw: cst.CSTNode) -> Iterable[Member] | None:
        if isinstance(raw, cst.Call) and (last_name(raw)[:1].isupper() or last_name(raw) == "manifest"):
            return (self._argument(argument, is_snake=True) for argument in raw.args if not is_positional(argument))
        return super().fields(raw)

    def read(self, raw: cst.CSTNode, depth: int = 0) -> Node:
        """Only the outermost call, which makes the resource, may have positional arguments."""
        if depth and isinstance(raw, cst.Call) and last_name(raw) != "dict" and any(map(is_positional, raw.args)):
            return Opaque(self.source(raw), *self.span(raw))
        return super().read(raw, depth)

    @cached_property
    def _expressions(self) -> dict[Span, cst.CSTNode]:
        return {self.span(node): node for node in self.parents if isinstance(node, cst.BaseExpression)}

    @cached_property
    def _calls(self) -> dict[int, cst.Call]:
        return {self.span(node.func)[1]: node for node in self.parents if isinstance(node, cst.Call)}

    def expression_at(self, span: Span) -> cst.CSTNode | None:
        return self._expressions.get(span)

    def call_at(self, callee_end: int) -> cst.Call | None:
        return self._calls.get(callee_end)

    def arguments(self, callee_end: int) -> list[cst.BaseExpression] | None:
        call = self.call_at(callee_end)
        if call is None or any(argument.star == "*" for argument in call.args):
            return None
        return [argument.value for argument in call.args if is_positional(argument)]

    def branches(self, raw: cst.CSTNode) -> list[cst.CSTNode]:
        return [raw.body, raw.orelse] if isinstance(raw, cst.IfExp) else []

    def made_by(self, raw: cst.CSTNode) -> tuple[cst.CSTNode, bool] | None:
        if isinstance(raw, cst.ListComp):
            return raw.elt, True
        is_applied = isinstance(raw, cst.Call) and last_name(raw) == "apply" and raw.args
        function = raw.args[0].value if isinstance(raw, cst.Call) and is_applied else None
        return (function.body, False) if isinstance(function, cst.Lambda) else None
