"""Where a value comes from, as far as one Python file shows it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

import libcst as cst

from kubefix.syntax.code.python import Python, last_name

_RECEIVERS = ("self", "cls")


class Flow:
    """Follows variables, attributes of `self`, and the arguments and results of the file's own functions."""

    def __init__(self, code: Python) -> None:
        self.code = code
        self.calls = [node for node in code.parents if isinstance(node, cst.Call)]

    def origins(self, node: cst.CSTNode) -> list[cst.CSTNode | None]:
        """The expressions that this one may get its value from. None stands for one that the file does not show."""
        found: list[cst.CSTNode | None] = []
        pending: list[cst.CSTNode | None] = [node]
        for each in pending:
            earlier = self._earlier(each) if each else None
            if earlier is None:
                found.append(each)
            pending += (step for step in dict.fromkeys(earlier or ()) if step not in pending)
        return [each for each in found if not (isinstance(each, cst.Name) and each.value == "None")]

    def _earlier(self, node: cst.CSTNode) -> list[cst.CSTNode | None] | None:
        """One step back, or None for an expression that makes its own value."""
        if isinstance(node, cst.Name) and node.value != "None":
            return [binding.value for binding in self.code.bindings_at(node.value, self.code.span(node)[0])] or [None]
        if isinstance(node, cst.Param):
            return list(self._arguments(node)) or [None]
        if isinstance(node, cst.Attribute) and last_name(node.value) in _RECEIVERS:
            return [*self._attributes.get(node.attr.value, ()), *self._results(node)] or [None]
        if isinstance(node, cst.IfExp):
            return [node.body, node.orelse]
        if isinstance(node, cst.BooleanOperation):
            return [node.left, node.right]
        if isinstance(node, cst.Await):
            return [node.expression]
        return list(self._results(node)) or None if isinstance(node, cst.Call) else None

    @cached_property
    def _attributes(self) -> dict[str, list[cst.CSTNode]]:
        values: dict[str, list[cst.CSTNode]] = {}
        for node in self.code.parents:
            if isinstance(node, cst.Assign | cst.AnnAssign) and node.value:
                for target in targets(node):
                    if isinstance(target, cst.Attribute) and last_name(target.value) in _RECEIVERS:
                        values.setdefault(target.attr.value, []).append(node.value)
        return values

    @cached_property
    def _functions(self) -> list[cst.FunctionDef]:
        return [node for node in self.code.parents if isinstance(node, cst.FunctionDef)]

    def callees(self, call: cst.CSTNode) -> list[cst.FunctionDef]:
        """The file's functions of that name, and the constructor of its class of that name."""
        return [function for function in self._functions if self._name(function) == last_name(call)]

    def _name(self, function: cst.FunctionDef) -> str:
        around = self.code.enclosing(function, cst.ClassDef)
        return (
            around if function.name.value == "__init__" and isinstance(around, cst.ClassDef) else function
        ).name.value

    def _results(self, call: cst.CSTNode) -> Iterator[cst.CSTNode]:
        callees = self.callees(call)
        for node in self.code.parents if callees else ():
            if isinstance(node, cst.Return) and node.value and self.code.enclosing(node, cst.FunctionDef) in callees:
                yield node.value

    def _arguments(self, parameter: cst.Param) -> Iterator[cst.CSTNode | None]:
        function = self.code.enclosing(parameter, cst.FunctionDef, cst.Lambda)
        if not isinstance(function, cst.FunctionDef):
            return
        ordered = [*function.params.posonly_params, *function.params.params]
        ordered = ordered[1:] if ordered and ordered[0].name.value in _RECEIVERS else ordered
        for call in (call for call in self.calls if function in self.callees(call)):
            index = ordered.index(parameter) if parameter in ordered else None
            is_starred = any(argument.star for argument in call.args)
            yield None if is_starred else argument(call, parameter.name.value, index) or parameter.default

    def is_followed(self, node: cst.CSTNode) -> bool:
        """Whether everything that happens to the value of this expression shows in the file."""
        parent = self.code.parents[node]
        if isinstance(parent, cst.Assign | cst.AnnAssign):
            named = (each.value if isinstance(each, cst.Attribute) else each for each in targets(parent))
            is_plain = [isinstance(each, cst.Name) for each in named]
            attributes = [last_name(each.value) for each in targets(parent) if isinstance(each, cst.Attribute)]
            return all(is_plain) and set(attributes) <= set(_RECEIVERS)
        if isinstance(parent, cst.Arg):
            return bool(self.callees(self.code.parents[parent]))
        if isinstance(parent, cst.Return):
            function = self.code.enclosing(parent, cst.FunctionDef)
            users = (each for each in self.code.parents if isinstance(each, cst.Call | cst.Attribute))
            return any(function in self.callees(each) for each in users)
        inert = (cst.Attribute, cst.AssignTarget, cst.Param, cst.Expr, cst.If, cst.Comparison, cst.UnaryOperation)
        return isinstance(parent, (*inert, cst.IfExp, cst.BooleanOperation, cst.Await))


def targets(node: cst.Assign | cst.AnnAssign) -> list[cst.BaseExpression]:
    return [each.target for each in node.targets] if isinstance(node, cst.Assign) else [node.target]


def argument(call: cst.Call, name: str, index: int | None) -> cst.BaseExpression | None:
    """The one with this keyword, or else at this position."""
    named = [each for each in call.args if each.keyword and each.keyword.value == name]
    positional = [each for each in call.args if not each.keyword and not each.star]
    found = named or (positional[index : index + 1] if index is not None else [])
    return found[0].value if found else None
