"""The variables of a Go template, and the dot."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from kubefix.syntax.template.expressions import Expression, Field

ValuePath = tuple[str, ...]


@dataclass(frozen=True)
class Variable:
    """A variable or the dot. It is evaluated at each use, so that a trace shows all that a result rests on."""

    get: Callable[[], Any]
    path: ValuePath | None = None  # from the root, if it is no more than a field


Scope = Mapping[str, Variable]


class Assignment(NamedTuple):
    name: str
    value: Variable
    declares: bool


def either(guards: tuple[Callable[[], bool], ...], new: Variable, old: Variable) -> Variable:
    return Variable(lambda: new.get() if all(guard() for guard in guards) else old.get())


def path_of(expression: Expression, scope: Scope) -> ValuePath | None:
    if isinstance(expression, Field) and isinstance(expression.base, str) and expression.base in scope:
        base = scope[expression.base].path
        return None if base is None else base + expression.names
    return None
