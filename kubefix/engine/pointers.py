"""Finds where a conversion takes one field, by running it on an object that holds nothing else."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kubefix.engine.routes import Route, Router
from kubefix.engine.scope import Effects, Manual, Role, Scope
from kubefix.engine.verbs import run_steps
from kubefix.findings import Remark
from kubefix.tree.nodes import Entry, Mapping, Node, Opaque, Sequence, build, entries_of
from kubefix.tree.paths import Uncertain

# An index, the end of a list, or Kustomize's `*` and `[name=value]`.
_ITEM = re.compile(r"\d+|-|\*|\[.*=.*\]")


class Moved(NamedTuple):
    tokens: list[str]
    value: Node
    remarks: list[Remark]


def escaped(key: str) -> str:
    """A key as a token of a JSON pointer."""
    return key.replace("~", "~0").replace("/", "~1")


def unescaped(token: str) -> str:
    return token.replace("~1", "/").replace("~0", "~")


def translate(router: Router, route: Route, tokens: list[str], value: Node | None = None) -> Moved | None:
    """The new place and shape of the value at a JSON pointer. None if it has no single, certain one."""
    assert route.rule is not None
    if not tokens or _ITEM.fullmatch(tokens[0]):
        return None
    stand_ins: list[Node] = [value] if value else [Opaque(""), Opaque("", sample=build({}))]
    for node in stand_ins:
        spelling: dict[Entry, str] = {}
        for token in reversed(tokens):
            key = None if _ITEM.fullmatch(token) else unescaped(token)
            entry = Entry(key, node, start=0)
            spelling[entry] = token
            node = Sequence([entry]) if key is None else Mapping([entry])
        assert isinstance(node, Mapping)
        scope = Scope(route.rule, router, node, Effects(), route.source, route.destination, Role.PATCH)
        try:
            converted = run_steps(route.rule.steps, node, scope)
        except (Manual, Uncertain):
            continue
        leaf = next(iter(spelling))
        for trail in _trails(converted, []):
            if trail[-1].parsed is leaf:
                return Moved([_token(entry, spelling) for entry in trail], trail[-1].value, scope.effects.remarks)
    return None


def _trails(node: Node, above: list[Entry]) -> Iterator[list[Entry]]:
    for entry in entries_of(node):
        yield [*above, entry]
        yield from _trails(entry.value, [*above, entry])


def _token(entry: Entry, spelling: dict[Entry, str]) -> str:
    if entry.key is not None:
        return escaped(entry.key)
    return spelling.get(entry.parsed or entry, "0")
