"""The verbs that write values."""

import io
import re
from collections.abc import Callable
from typing import Any

from kubefix.engine.conditions import ROOT, is_unset, takes_default
from kubefix.engine.moves import placed
from kubefix.engine.scope import Scope
from kubefix.settings import PinDefaults
from kubefix.tree.nodes import (
    Collection,
    Entry,
    Node,
    Opaque,
    Scalar,
    Sequence,
    build,
    duplicate,
    entries_of,
    is_text,
    plain,
)
from kubefix.tree.paths import Sampled, Uncertain, first, parse_path, put, update


def _value(node: Node, scope: Scope, argument: dict[str, Any]) -> Node | None:
    """The `value` of a step, or a copy of what stands at its `copy` path."""
    if "copy" not in argument:
        return build(argument["value"])
    path = argument["copy"]
    source = first(scope.root if path.startswith(ROOT) else node, parse_path(path.removeprefix(ROOT)))
    if isinstance(source, Sampled):
        raise Uncertain(source.expression)
    return None if source is None or is_unset(source.value) else duplicate(source.value)


def set_value(node: Node, scope: Scope, argument: dict[str, Any]) -> Node:
    path, value = parse_path(argument["path"]), _value(node, scope, argument)
    existing = first(node, path)
    if value is None or (existing and plain(existing.value) == plain(value)):
        return node
    return put(node, path, Entry(None, value), placed(argument)) if path else value


def pin(node: Node, scope: Scope, argument: dict[str, Any]) -> Node:
    why = argument.get("why", "runtime")
    # A half-migrated object does not tell which version's defaults it had.
    if scope.is_patch or (why != "required" and scope.rule.sources and not scope.source):
        return node
    is_wanted = why == "required" or scope.pins is PinDefaults.ALL or scope.pins == why
    path = parse_path(argument["path"])
    try:
        existing = first(node, path)
        if existing and not takes_default(existing.value):
            return node
        value = _value(node, scope, argument)
        if is_wanted and existing and isinstance(existing.value, Opaque) and existing.value.is_blank and value:
            return put(node, path, Entry(None, existing.value.with_sample(value)))
        if is_wanted:
            return set_value(node, scope, argument)
    except Uncertain:
        if is_wanted:
            raise
        return node
    if value is not None:
        old = "a copy of " + argument["copy"] if "copy" in argument else plain(value)
        flag = "all" if why == "housekeeping" else "runtime"
        scope.note(
            f"{argument['path']} defaulted to {old} in {scope.source}, and has another default now.",
            f"Pass --pin-defaults {flag} to write the old one out.",
        )
    return node


def add(node: Node, scope: Scope, argument: dict[str, Any]) -> Node:
    """Adds an item to a list that lacks it."""
    path, value = parse_path(argument["path"]), _value(node, scope, argument)
    existing = first(node, path)
    items = existing.value if existing and not is_unset(existing.value) else Sequence()
    if isinstance(items, Opaque) or is_text(items):
        raise Uncertain(items)
    if value is None or not isinstance(items, Sequence) or plain(value) in plain(items):
        return node
    new = Entry(None, value)
    entries = (new, *items.entries) if argument.get("at") == "start" else (*items.entries, new)
    return put(node, path, Entry(None, items.with_entries(entries)), placed(argument))


def _edit_scalars(node: Node, scope: Scope, argument: dict[str, Any], edit: Callable[[Any], Any]) -> Node:
    def change(entry: Entry) -> Entry:
        old = entry.value.sample or entry.value if isinstance(entry.value, Opaque) else entry.value
        if isinstance(old, Opaque) and not scope.is_lenient:
            raise Uncertain(old)
        if not isinstance(old, Scalar) or (new := edit(old.value)) == old.value:
            if scope.is_placeholder(old) and not scope.is_lenient:
                raise Uncertain(entry.value)
            return entry
        return entry.with_value(entry.value.with_sample(build(new)) if isinstance(entry.value, Opaque) else build(new))

    return update(node, parse_path(argument["path"]), change, scope.is_lenient)


def map_values(node: Node, scope: Scope, argument: dict[str, Any]) -> Node:
    values = argument["values"]
    return _edit_scalars(node, scope, argument, lambda old: values.get(old, old) if isinstance(old, str) else old)


def replace_text(node: Node, scope: Scope, argument: dict[str, Any]) -> Node:
    def edit(old: Any) -> Any:
        if not isinstance(old, str) or not re.search(argument["pattern"], old):
            return old
        new = re.sub(argument["pattern"], argument.get("with", r"\g<0>"), old)
        return int(new) if argument.get("as") == "integer" and new.isdecimal() else new

    return _edit_scalars(node, scope, argument, edit)


def embed(node: Node, scope: Scope, path: str) -> Node:
    """Turns a mapping or a list into a string of YAML."""
    from ruamel.yaml import YAML

    def change(entry: Entry) -> Entry:
        _require_literal(entry.value)
        if not isinstance(entry.value, Collection):
            return entry
        yaml: Any = YAML(typ="safe", pure=True)
        yaml.version = (1, 1)  # so that a string such as "on" keeps its quotes
        yaml.default_flow_style = yaml.sort_base_mapping_type_on_output = False
        yaml.allow_unicode, yaml.width = True, 2**30
        text = io.StringIO()
        yaml.dump(plain(entry.value), text)
        return entry.with_value(Scalar(text.getvalue().partition("---")[2][1:]))

    return update(node, parse_path(path), change, scope.is_lenient)


def _require_literal(node: Node) -> None:
    if isinstance(node, Opaque):
        raise Uncertain(node)
    for entry in entries_of(node):
        _require_literal(entry.value)
