"""Grades an object against a table of conditions, and says which ones decided."""

from typing import Any

from kubefix.engine.conditions import holds
from kubefix.engine.scope import Scope
from kubefix.tree.nodes import Node
from kubefix.tree.paths import Uncertain


def grade(
    node: Node,
    scope: Scope,
    levels: list[str],
    rows: list[dict[str, Any]],
    say: str,
    next: str = "",
    otherwise: str = "",
) -> Node:
    """`levels` run from the best to the worst. A row that holds forces its `level`, the worst by default.

    The texts may use {level}, {because}, and {lenient}: the level without the rows marked `minor`.
    Where no row holds, `otherwise` is said, or nothing.
    """
    matching = [row for row in rows if _may_hold(row["if"], node, scope)]

    def level(some: list[dict[str, Any]]) -> str:
        return max((row.get("level", levels[-1]) for row in some), key=levels.index, default=levels[0])

    words = {
        "{level}": level(matching),
        "{lenient}": level([row for row in matching if not row.get("minor")]),
        "{because}": ", ".join(row["name"] for row in matching if level([row]) == level(matching)),
    }
    say = say if matching else otherwise
    for placeholder, word in words.items():
        say, next = say.replace(placeholder, word), next.replace(placeholder, word)
    if say:
        scope.note(say, next)
    return node


def _may_hold(condition: Any, node: Node, scope: Scope) -> bool:
    try:
        return holds(condition, node, scope)
    except Uncertain:
        return True
