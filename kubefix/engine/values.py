"""The verbs that write values."""

import re
from collections.abc import Callable
from typing import Any

from kubefix.engine.conditions import field_at, is_unset, takes_default
from kubefix.engine.live_selector import live_selector
from kubefix.engine.scope import Role, Scope
from kubefix.rulebook.steps import AddItem, EmbedYaml, MapValues, PinDefault, ReplaceText, SetField
from kubefix.settings import PinDefaults
from kubefix.tree.dump import to_yaml
from kubefix.tree.nodes import Collection, Entry, Node, Opaque, Scalar, Sequence, build, duplicate, is_text, plain, walk
from kubefix.tree.paths import Path, Placement, Sampled, Uncertain, first, path_text, put, update


def _value(node: Node, scope: Scope, verb: SetField) -> Node | None:
    """The `value` of a step, or a copy of what stands at its `copy` path."""
    if not verb.copy:
        return build(verb.value)
    source = field_at(verb.copy, node, scope)
    if isinstance(source, Sampled):
        raise Uncertain(source.expression)
    return None if source is None or is_unset(source.value) else duplicate(source.value)


def set_value(node: Node, scope: Scope, verb: SetField) -> Node:
    path, value = verb.path, _value(node, scope, verb)
    existing = first(node, path)
    if value is None or (existing and plain(existing.value) == plain(value)):
        return node
    return put(node, path, Entry(None, value), Placement(verb.after, verb.before)) if path else value


def pin(node: Node, scope: Scope, verb: PinDefault) -> Node:
    path, why, pins = verb.path, verb.why, scope.router.settings.pin_defaults
    # A half-migrated object does not tell which version's defaults it had.
    if scope.role is Role.PATCH or (why != "required" and scope.rule.sources and not scope.source):
        return node
    if verb.selects:
        selector = live_selector(node, scope, path, verb.selects)
        return put(node, path, Entry(None, selector), Placement(verb.after, verb.before)) if selector else node
    is_wanted = why == "required" or pins is PinDefaults.ALL or pins == why
    try:
        existing = first(node, path)
        if existing and not takes_default(existing.value):
            return node
        value = _value(node, scope, verb)
        if is_wanted and existing and isinstance(existing.value, Opaque) and existing.value.is_blank and value:
            return put(node, path, Entry(None, existing.value.with_sample(value)))
        if is_wanted:
            return set_value(node, scope, verb)
    except Uncertain:
        if is_wanted:
            raise
        return node
    if value is not None:
        old = f"a copy of {verb.copy}" if verb.copy else plain(value)
        flag = "all" if why == "housekeeping" else "runtime"
        scope.note(
            f"{path_text(path)} defaulted to {old} in {scope.source}, and has another default now.",
            f"Pass --pin-defaults {flag} to write the old one out.",
        )
    return node


def add(node: Node, scope: Scope, verb: AddItem) -> Node:
    """Adds an item to a list that lacks it."""
    path, value = verb.path, _value(node, scope, verb)
    existing = first(node, path)
    items = existing.value if existing and not is_unset(existing.value) else Sequence()
    if isinstance(items, Opaque) or is_text(items):
        raise Uncertain(items)
    if value is None or not isinstance(items, Sequence) or plain(value) in plain(items):
        return node
    new = Entry(None, value)
    entries = (new, *items.entries) if verb.at == "start" else (*items.entries, new)
    return put(node, path, Entry(None, items.with_entries(entries)), Placement(verb.after, verb.before))


def _edit_scalars(node: Node, scope: Scope, path: Path, edit: Callable[[Any], Any]) -> Node:
    def change(entry: Entry) -> Entry:
        old = entry.value.sample or entry.value if isinstance(entry.value, Opaque) else entry.value
        if isinstance(old, Opaque) and not scope.skips_expressions:
            raise Uncertain(old)
        if not isinstance(old, Scalar) or (new := edit(old.value)) == old.value:
            if scope.is_placeholder(old) and not scope.skips_expressions:
                raise Uncertain(entry.value)
            return entry
        return entry.with_value(entry.value.with_sample(build(new)) if isinstance(entry.value, Opaque) else build(new))

    return update(node, path, change, scope.skips_expressions)


def map_values(node: Node, scope: Scope, verb: MapValues) -> Node:
    values = verb.values
    return _edit_scalars(node, scope, verb.path, lambda old: values.get(old, old) if isinstance(old, str) else old)


def replace_text(node: Node, scope: Scope, verb: ReplaceText) -> Node:
    def edit(old: Any) -> Any:
        if not isinstance(old, str) or not re.search(verb.pattern, old):
            return old
        new = re.sub(verb.pattern, verb.replacement, old) if verb.replacement is not None else old
        return int(new) if verb.as_type == "integer" and new.isdecimal() else new

    return _edit_scalars(node, scope, verb.path, edit)


def embed(node: Node, scope: Scope, verb: EmbedYaml) -> Node:
    """Turns a mapping or a list into a string of YAML."""

    def change(entry: Entry) -> Entry:
        if expression := next((each for each in walk(entry.value) if isinstance(each, Opaque)), None):
            raise Uncertain(expression)
        if not isinstance(entry.value, Collection):
            return entry
        return entry.with_value(Scalar(to_yaml(plain(entry.value)) + "\n"))

    return update(node, verb.path, change, scope.skips_expressions)
