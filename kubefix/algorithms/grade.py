"""Grades an object against a table of conditions, and says which ones decided."""

from collections.abc import Sequence
from typing import Any

from kubefix.engine.conditions import answer
from kubefix.engine.scope import Scope
from kubefix.tree.nodes import Node

Row = dict[str, Any]


def grade(
    node: Node, scope: Scope, levels: list[Row], rows: list[Row], doubt: str = "", lists: Sequence[Row] = ()
) -> Node:
    """`levels` run from the best to the worst, each with a `name`, `say` and `next`.

    A row that holds forces its `level`, the worst by default. One that an expression decides forces nothing, and is
    named in `doubt`. Each of the `lists` has a `say` and `rows` that count `at` some levels. In every text, {rows}
    stands for the names of the rows.
    """
    names = [level["name"] for level in levels]

    def holds(row: Row) -> bool | None:
        return answer(row.get("if", {}), node, scope)

    answers = [(row["name"], names.index(row.get("level", names[-1])), holds(row)) for row in rows]
    rank = max((forced for _, forced, found in answers if found), default=0)
    level = levels[rank]
    because = [name for name, forced, found in answers if found and forced == rank]
    remarks = [(doubt, [name for name, forced, found in answers if found is None and forced > rank])]
    for each in lists:
        counted = (row for row in each["rows"] if level["name"] in row.get("at", names))
        remarks.append((each["say"], [row["name"] for row in counted if holds(row) is not False]))
    texts = [_filled(level.get("say", ""), because), *(_filled(say, found) for say, found in remarks if found)]
    if any(texts):
        scope.note(" ".join(texts), _filled(level["next"], because))
    return node


def _filled(text: str, names: list[str]) -> str:
    return text.replace("{rows}", ", ".join(dict.fromkeys(names)))
