"""Where a value comes from, as far as one Python file shows it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import TypeVar

import libcst as cst

from kubefix.syntax.braces import Span
from kubefix.syntax.code.assembled import Part
from kubefix.syntax.code.python import Python, last_name
from kubefix.tree.nodes import Collection, Opaque

Key = TypeVar("Key")
Item = TypeVar("Item")
_RECEIVERS = ("self", "cls")


class Flow:
    """Follows variables, attributes of `self`, and the arguments and results of the file's own functions."""

    def __init__(self, code: Python) -> None:
        self.code = code

    @cached_property
    def _expressions(self) -> dict[Span, cst.CSTNode]:
        """The names and the calls."""
        return {self.code.span(node): node for node in self.code.parents if isinstance(node, cst.Name | cst.Call)}

    def part(self, expression: Opaque) -> Part | None:
        """Scripts build an object from the inside out, in variables. This finds the literal behind each."""
        raw = self._expressions.get((expression.start, expression.end))
        trail = self._trail(raw) if raw else {}
        origins = [node for node, is_origin in trail.items() if is_origin]
        steps = [node for node in trail if node not in origins]
        if len(origins) != 1 or origins[0] is None or not all(isinstance(step, cst.Name | cst.Call) for step in steps):
            return None
        node = self.code.read(origins[0])
        if not isinstance(node, Collection) or (node.start, node.end) in self.code.objects:
            return None
        named = (
            self.code.bindings_at(step.value, self.code.span(step)[0]) for step in steps if isinstance(step, cst.Name)
        )
        names = tuple(binding for bindings in named for binding in bindings)
        is_called = any(isinstance(step, cst.Call) for step in steps)
        return Part(node, names, is_called or any(len(self.code.uses_of(name)) > 1 for name in names))

    def origins(self, node: cst.CSTNode) -> list[cst.CSTNode | None]:
        """The expressions that this one may get its value from. None stands for one that the file does not show."""
        found = (each for each, is_origin in self._trail(node).items() if is_origin)
        return [each for each in found if not (isinstance(each, cst.Name) and each.value == "None")]

    def _trail(self, node: cst.CSTNode) -> dict[cst.CSTNode | None, bool]:
        """Each step on the ways back from an expression, and whether a way ends there."""
        ends: dict[cst.CSTNode | None, bool] = {}
        pending: list[cst.CSTNode | None] = [node]
        while pending:
            if (step := pending.pop()) not in ends:
                earlier = self._earlier(step) if step else None
                ends[step] = earlier is None
                pending += earlier or ()
        return ends

    def _earlier(self, node: cst.CSTNode) -> list[cst.CSTNode | None] | None:
        """One step back, or None for an expression that makes its own value."""
        if isinstance(node, cst.Name) and node.value != "None":
            return [binding.value for binding in self.code.bindings_at(node.value, self.code.span(node)[0])] or [None]
        if isinstance(node, cst.Param):
            return list(self._arguments(node)) or [None]
        if isinstance(node, cst.Attribute) and _is_own_attribute(node):
            return [*self._attributes.get(node.attr.value, ()), *self._results(node)] or [None]
        if isinstance(node, cst.IfExp):
            return [node.body, node.orelse]
        if isinstance(node, cst.BooleanOperation):
            return [node.left, node.right]
        if isinstance(node, cst.Await):
            return [node.expression]
        return self._results(node) or None if isinstance(node, cst.Call) else None

    @cached_property
    def _attributes(self) -> dict[str, list[cst.CSTNode]]:
        statements = (node for node in self.code.parents if isinstance(node, cst.Assign | cst.AnnAssign))
        pairs = ((target, node.value) for node in statements for target in _targets(node))
        return _grouped((last_name(target), value) for target, value in pairs if value and _is_own_attribute(target))

    @cached_property
    def _functions(self) -> dict[str, list[cst.FunctionDef]]:
        return _grouped((self._name(node), node) for node in self.code.parents if isinstance(node, cst.FunctionDef))

    @cached_property
    def _returned(self) -> dict[cst.CSTNode | None, list[cst.BaseExpression]]:
        returns = (node for node in self.code.parents if isinstance(node, cst.Return))
        return _grouped((self.code.enclosing(node, cst.FunctionDef), node.value) for node in returns if node.value)

    @cached_property
    def _users(self) -> dict[str, list[cst.CSTNode]]:
        """The calls and attributes, by their last name."""
        return _grouped((last_name(n), n) for n in self.code.parents if isinstance(n, cst.Call | cst.Attribute))

    def calls_of(self, name: str) -> list[cst.Call]:
        return [node for node in self._users.get(name, ()) if isinstance(node, cst.Call)]

    def callees(self, call: cst.CSTNode) -> list[cst.FunctionDef]:
        """The file's functions of that name, and the constructor of its class of that name."""
        return self._functions.get(last_name(call), [])

    def _name(self, function: cst.FunctionDef) -> str:
        around = self.code.enclosing(function, cst.ClassDef)
        owner = around if function.name.value == "__init__" and isinstance(around, cst.ClassDef) else function
        return owner.name.value

    def _results(self, call: cst.CSTNode) -> list[cst.CSTNode | None]:
        return [value for function in self.callees(call) for value in self._returned.get(function, ())]

    def _arguments(self, parameter: cst.Param) -> Iterator[cst.CSTNode | None]:
        function = self.code.enclosing(parameter, cst.FunctionDef, cst.Lambda)
        if not isinstance(function, cst.FunctionDef):
            return
        ordered = [*function.params.posonly_params, *function.params.params]
        ordered = ordered[1:] if ordered and ordered[0].name.value in _RECEIVERS else ordered
        for call in self.calls_of(self._name(function)):
            index = ordered.index(parameter) if parameter in ordered else None
            is_starred = any(argument.star for argument in call.args)
            yield None if is_starred else argument(call, parameter.name.value, index) or parameter.default

    def is_followed(self, node: cst.CSTNode) -> bool:
        """Whether everything that happens to the value of this expression shows in the file."""
        parent = self.code.parents[node]
        if isinstance(parent, cst.Assign | cst.AnnAssign):
            return all(isinstance(each, cst.Name) or _is_own_attribute(each) for each in _targets(parent))
        if isinstance(parent, cst.Arg):
            return bool(self.callees(self.code.parents[parent]))
        if isinstance(parent, cst.Return):
            function = self.code.enclosing(parent, cst.FunctionDef)
            return isinstance(function, cst.FunctionDef) and self._name(function) in self._users
        inert = (cst.Attribute, cst.AssignTarget, cst.Param, cst.Expr, cst.If, cst.Comparison, cst.UnaryOperation)
        return isinstance(parent, (*inert, cst.IfExp, cst.BooleanOperation, cst.Await))


flow_of = lru_cache(maxsize=2)(Flow)


def _grouped(pairs: Iterable[tuple[Key, Item]]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for key, item in pairs:
        groups.setdefault(key, []).append(item)
    return groups


def _is_own_attribute(node: cst.CSTNode) -> bool:
    return isinstance(node, cst.Attribute) and last_name(node.value) in _RECEIVERS


def _targets(node: cst.Assign | cst.AnnAssign) -> list[cst.BaseExpression]:
    return [each.target for each in node.targets] if isinstance(node, cst.Assign) else [node.target]


def argument(call: cst.Call, name: str, index: int | None) -> cst.BaseExpression | None:
    """The one with this keyword, or else at this position."""
    named = [each for each in call.args if each.keyword and each.keyword.value == name]
    positional = [each for each in call.args if not each.keyword and not each.star]
    found = named or (positional[index : index + 1] if index is not None else [])
    return found[0].value if found else None
