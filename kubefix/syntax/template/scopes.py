"""The variables of a Go template, and the dot."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from kubefix.syntax.template.actions import Action
from kubefix.syntax.template.expressions import Expression, Field
from kubefix.syntax.template.structure import Block, Branch

ValuePath = tuple[str, ...]


@dataclass(frozen=True)
class Lazy:
    """A variable or the dot. It is evaluated at each use, so that a trace shows all that a result rests on."""

    get: Callable[[], Any]
    path: ValuePath | None = None  # from the root, if it is no more than a field


Scope = dict[str, Lazy]


class Assignment(NamedTuple):
    name: str
    value: Lazy
    declares: bool


def either(guards: tuple[Callable[[], bool], ...], new: Lazy, old: Lazy) -> Lazy:
    return Lazy(lambda: new.get() if all(guard() for guard in guards) else old.get())


def reassigned(branch: Branch) -> Iterator[str]:
    for part in branch.parts:
        if isinstance(part, Block):
            yield from (name for inner in part.branches for name in reassigned(inner))
        elif isinstance(part, Action) and part.code.startswith("$") and ":=" not in part.code:
            yield part.code.partition("=")[0].strip()


def path_of(expression: Expression, scope: Scope) -> ValuePath | None:
    if isinstance(expression, Field) and isinstance(expression.base, str) and expression.base in scope:
        base = scope[expression.base].path
        return None if base is None else base + expression.names
    return None
