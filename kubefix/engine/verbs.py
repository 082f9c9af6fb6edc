"""The verbs of a rule file. Each takes a node and returns the node that replaces it."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from kubefix.engine.conditions import ROOT, holds, is_unset
from kubefix.engine.moves import move, placed
from kubefix.engine.scope import Scope
from kubefix.engine.steps import named_step
from kubefix.rulebook.load import as_tuple
from kubefix.rulebook.model import Step
from kubefix.settings import PinDefaults
from kubefix.tree.nodes import Entry, Mapping, Node, Opaque, Scalar, Sequence, build, duplicate, plain
from kubefix.tree.paths import Sampled, Uncertain, first, parse_path, put, remove, select, update


def run_steps(steps: tuple[Step, ...], node: Node, scope: Scope) -> Node:
    if isinstance(node, Opaque) and isinstance(node.sample, Mapping | Sequence):
        return node.with_sample(run_steps(steps, node.sample, replace(scope, is_sampled=True)))
    for step in steps:
        try:
            if _applies(step, node, scope):
                node = _each(step, node, scope) if step.verb == "each" else VERBS[step.verb](node, scope, step.argument)
        except Uncertain:
            if not scope.is_lenient:
                raise
        except TypeError as error:
            scope.manual(f"A field has the wrong type, so that {error} cannot be set in it.", "Correct that field.")
    return node


def _applies(step: Step, node: Node, scope: Scope) -> bool:
    if step.sources and scope.source not in step.sources:
        return False
    if step.destinations and scope.destination not in step.destinations:
        return False
    try:
        return (step.when is None or holds(step.when, node, scope)) and not (
            step.unless and holds(step.unless, node, scope)
        )
    except Uncertain:
        if step.verb == "note":  # a remark is no reason to leave an object
            return False
        raise


def _each(step: Step, node: Node, scope: Scope) -> Node:
    if step.whole:
        scope = replace(scope, is_patch=False)
    for path in map(parse_path, as_tuple(step.argument)):
        found = list(select(node, path, scope.is_lenient))
        places = iter(found)

        def visit(entry: Entry, places: Any = places) -> Entry:
            place = next(places)
            if isinstance(entry.value, Scalar) and entry.value.value is None:
                return entry
            inner = replace(
                scope,
                position=scope.position if scope.is_sampled or place.start < 0 else place.start,
                is_sampled=scope.is_sampled or isinstance(place, Sampled),
                key=entry.key or scope.key,
            )
            return entry.with_value(run_steps(step.steps, entry.value, inner))

        if found:
            node = update(node, path, visit, scope.is_lenient)
    return node


def _drop(node: Node, scope: Scope, paths: Any) -> Node:
    for path in as_tuple(paths):
        node = remove(node, parse_path(path), scope.is_lenient)
    return node


def _value(node: Node, scope: Scope, argument: dict[str, Any]) -> Node | None:
    """The `value` of a step, or a copy of what stands at its `copy` path."""
    if "copy" not in argument:
        return build(argument["value"])
    path = argument["copy"]
    source = first(scope.root if path.startswith(ROOT) else node, parse_path(path.removeprefix(ROOT)))
    if isinstance(source, Sampled):
        raise Uncertain(source.expression)
    return None if source is None or is_unset(source.value) else duplicate(source.value)


def _set(node: Node, scope: Scope, argument: dict[str, Any]) -> Node:
    path, value = parse_path(argument["path"]), _value(node, scope, argument)
    existing = first(node, path)
    if value is None or (existing and plain(existing.value) == plain(value)):
        return node
    return put(node, path, Entry(None, value), placed(argument)) if path else value


def _pin(node: Node, scope: Scope, argument: dict[str, Any]) -> Node:
    why = argument.get("why", "runtime")
    # A half-migrated object does not tell which version's defaults it had.
    if scope.is_patch or (why != "required" and scope.rule.sources and not scope.source):
        return node
    is_wanted = why == "required" or scope.pins is PinDefaults.ALL or scope.pins == why
    try:
        existing = first(node, parse_path(argument["path"]))
        found = existing.value if existing else None
        if not is_unset(found.sample or found if isinstance(found, Opaque) else found):
            return node
        if is_wanted:
            return _set(node, scope, argument)
        value = _value(node, scope, argument)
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


def _add(node: Node, scope: Scope, argument: dict[str, Any]) -> Node:
    """Adds an item to a list that lacks it."""
    path, value = parse_path(argument["path"]), _value(node, scope, argument)
    existing = first(node, path)
    items = existing.value if existing and not is_unset(existing.value) else Sequence()
    if isinstance(items, Opaque):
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
            return entry
        return entry.with_value(entry.value.with_sample(build(new)) if isinstance(entry.value, Opaque) else build(new))

    return update(node, parse_path(argument["path"]), change, scope.is_lenient)


def _map(node: Node, scope: Scope, argument: dict[str, Any]) -> Node:
    values = argument["values"]
    return _edit_scalars(node, scope, argument, lambda old: values.get(old, old) if isinstance(old, str) else old)


def _replace(node: Node, scope: Scope, argument: dict[str, Any]) -> Node:
    def edit(old: Any) -> Any:
        if not isinstance(old, str) or not re.search(argument["pattern"], old):
            return old
        new = re.sub(argument["pattern"], argument.get("with", r"\g<0>"), old)
        return int(new) if argument.get("as") == "integer" and new.isdecimal() else new

    return _edit_scalars(node, scope, argument, edit)


def _saying(kind: str) -> Callable[[Node, Scope, Any], Node]:
    def say(node: Node, scope: Scope, argument: Any) -> Node:
        details = argument if isinstance(argument, dict) else {"say": argument}
        entry = first(node, parse_path(details.get("at", ".")), lenient=True)
        position = entry.start if entry and "at" in details else -1
        value = str(plain(entry.value)) if entry else ""
        say, next_step = (
            details.get(key, "").replace("{key}", scope.key).replace("{value}", value) for key in ("say", "next")
        )
        getattr(scope, kind)(say, next_step, position)
        return node

    return say


def _call(node: Node, scope: Scope, argument: Any) -> Node:
    details = argument if isinstance(argument, dict) else {"name": argument}
    arguments = {key.replace("-", "_"): value for key, value in details.items() if key != "name"}
    return named_step(details["name"])(node, scope, **arguments)


def _needs(node: Node, scope: Scope, release: str) -> Node:
    scope.found("", needs=release)
    return node


def _follow(node: Node, scope: Scope, argument: dict[str, Any]) -> Node:
    from kubefix.engine.references import follow  # following a pointer runs steps in turn

    return follow(node, scope, argument)


VERBS: dict[str, Callable[[Node, Scope, Any], Node]] = {
    "move": move,
    "drop": _drop,
    "set": _set,
    "pin": _pin,
    "add": _add,
    "map": _map,
    "replace": _replace,
    "follow": _follow,
    "needs": _needs,
    "note": _saying("note"),
    "unsafe": _saying("unsafe"),
    "manual": _saying("manual"),
    "call": _call,
}
