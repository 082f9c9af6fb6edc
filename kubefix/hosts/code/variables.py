"""Lets the rules see what a variable holds, so that a port or a selector can be one."""

import re
from collections.abc import Callable, Iterator

from kubefix.hosts.code.inline import InlineManifest
from kubefix.syntax.code.parsed import OBJECT_KEYS
from kubefix.tree.nodes import Node, Opaque, entries_of, same

_WORD = re.compile(r"[\w.${}\[\]-]+")


def fill_in(manifest: InlineManifest, value_of: Callable[[str], Node | None]) -> None:
    """Completes the tree as it was parsed. `value_of` gets an expression's text."""
    for expression in _expressions(manifest.document.root):
        expression.sample = value_of(expression.text) if _WORD.fullmatch(expression.text) else None


def changed_variable(old: Node, new: Node) -> str:
    """Why a conversion cannot be written, if a rule has changed what a variable holds."""
    before = {each.text: each.sample for each in _expressions(old)}
    for expression in _expressions(new):
        if expression.sample and not same(expression.sample, before.get(expression.text) or expression):
            return f"The value of `{expression.text}` must change too."
    return ""


def _expressions(node: Node) -> Iterator[Opaque]:
    for entry in entries_of(node):
        if isinstance(entry.value, Opaque) and entry.key not in OBJECT_KEYS:
            yield entry.value
        yield from _expressions(entry.value)
