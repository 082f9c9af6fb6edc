"""Gives client classes their new names, in imports too."""

from __future__ import annotations

import re
from collections.abc import Iterator

import libcst as cst

from kubefix.hosts.scripts.client.library import client_class, unknown_arguments
from kubefix.syntax.code.python import Python, last_name
from kubefix.syntax.document import Unwritable
from kubefix.syntax.text import Edit, apply_edits


def renamed(code: Python, names: dict[str, str]) -> str:
    """Raises `Unwritable` if a call does not fit its new class."""
    dropped = [
        edit for node in code.parents if isinstance(node, cst.ImportFrom) for edit in _repeats(code, node, names)
    ]
    edits = list(dropped)
    for node, parent in code.parents.items():
        if isinstance(node, cst.Call) and last_name(node) in names and not last_name(node).endswith("Api"):
            new = names[last_name(node)]
            for keyword in unknown_arguments(new, [each.keyword.value for each in node.args if each.keyword]):
                raise Unwritable(f"{new} takes no `{keyword}`")
            if any(not each.keyword and not each.star for each in node.args):
                raise Unwritable(f"{new} takes its arguments in another order")
        elif isinstance(node, cst.Name) and node.value in names:
            start, end = code.span(node)
            if not any(each.start <= start < each.end for each in dropped):
                edits.append(Edit(start, end, names[node.value]))
            edits += _module_edits(code, parent, node.value, names[node.value])
    return apply_edits(code.text, dict.fromkeys(edits))


def _module_edits(code: Python, parent: cst.CSTNode, old: str, new: str) -> Iterator[Edit]:
    """Each class lives in a module that is named after it."""
    holder = getattr(code.parents[parent], "module", None) if isinstance(parent, cst.ImportAlias) else None
    holder = parent.value if isinstance(parent, cst.Attribute) else holder
    if isinstance(holder, cst.Attribute) and holder.attr.value.replace("_", "") == old.lower():
        yield Edit(*code.span(holder.attr), client_class(new).__module__.rpartition(".")[2])


def _repeats(code: Python, statement: cst.ImportFrom, names: dict[str, str]) -> Iterator[Edit]:
    """Drops an old name from an import that has the new one too."""
    aliases = [] if isinstance(statement.names, cst.ImportStar) else list(statement.names)
    present = {alias.evaluated_name for alias in aliases if not alias.asname}
    for alias in aliases:
        new = None if alias.asname else names.get(alias.evaluated_name)
        start, end = code.span(alias.name)
        before = re.search(r",\s*$", code.text[code.span(statement)[0] : start])
        after = re.compile(r",\s*(?=\w)").match(code.text, end)
        if new in present and after:
            yield Edit(start, after.end(), "")
        elif new in present and before:
            yield Edit(start - len(before[0]), end, "")
        elif new:
            present.add(new)
