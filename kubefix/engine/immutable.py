"""Makes a field rule's fix unsafe where a server would refuse it for an object that exists."""

import tomllib
from functools import cache
from typing import Any

from kubefix.catalog.apis import group_of
from kubefix.catalog.known import BUNDLED
from kubefix.engine.conditions import answer
from kubefix.engine.objects import api_of
from kubefix.engine.scope import Scope
from kubefix.tree.nodes import Mapping, Node, Opaque, entries_of
from kubefix.tree.paths import parse_path, remove, select


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads((BUNDLED / "known" / "immutable.toml").read_text("utf-8"))


def guard_immutable(old: Mapping, new: Mapping, scope: Scope) -> None:
    api_version, kind = api_of(old)
    row = _table()["kinds"].get(f"{kind}.{group_of(api_version)}".rstrip("."))
    if row is None or scope.rule.id in _table()["permitted"] or answer(_table()["created-anew"], old, scope):
        return
    changed = [path for path in row.get("grows", ()) if not _grows(_data_at(old, path), _data_at(new, path))]
    before: Node = old
    after: Node = new
    for path in map(parse_path, (*row.get("except", ()), *row.get("grows", ()))):
        before, after = remove(before, path, lenient=True), remove(after, path, lenient=True)
    fields = row.get("fields", []) + (row["locked"] if answer(row.get("lock", []), old, scope) is not False else [])
    changed += [path for path in fields if _data_at(before, path) != _data_at(after, path)]
    if changed:
        scope.unsafe(
            f"This changes what is immutable in {changed[0]}, so a server may refuse it for a {kind} that exists.",
            f"Try it with `kubectl apply --dry-run=server`, or make the change when you next replace the {kind}.",
        )


def _grows(old: list[Any], new: list[Any]) -> bool:
    return all(item in new for item in old)


def _data_at(node: Node, path: str) -> list[Any]:
    return [_data(entry.value) for entry in select(node, parse_path(path), lenient=True)]


def _data(node: Node) -> Any:
    """An expression counts with its sample, which is where a rule changes it."""
    if isinstance(node, Opaque):
        return node.text, node.sample and _data(node.sample)
    items = [(entry.key or "", _data(entry.value)) for entry in entries_of(node)]
    return getattr(node, "value", None) if not items else sorted(items, key=lambda item: item[0])
