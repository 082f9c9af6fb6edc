"""The verbs of a rule file. Each takes a node and returns the node that replaces it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from kubefix.catalog.apis import KUBERNETES, Release
from kubefix.engine.conditions import holds
from kubefix.engine.headlines import ask_about_setting, ask_for_target
from kubefix.engine.moves import distribute, move, rename
from kubefix.engine.scope import Manual, Scope
from kubefix.engine.steps import named_step
from kubefix.engine.values import add, embed, map_values, pin, replace_text, set_value
from kubefix.rulebook.model import Step, all_steps, as_tuple
from kubefix.tree.nodes import (
    Collection,
    Entry,
    Mapping,
    Node,
    Opaque,
    Scalar,
    Sequence,
    duplicate,
    plain,
    same,
    text_at,
)
from kubefix.tree.paths import Sampled, Uncertain, first, parse_path, remove, select, update


def run_steps(steps: tuple[Step, ...], node: Node, scope: Scope) -> Node:
    if isinstance(node, Opaque) and isinstance(node.sample, Mapping | Sequence):
        return node.with_sample(run_steps(steps, node.sample, replace(scope, is_sampled=True)))
    before, is_object = node, node is scope.root
    for step in steps:
        try:
            if _applies(step, node, scope):
                node = _run_since(step, step.since, node, scope) if step.since else _run(step, node, scope)
        except Uncertain:
            # A remark is no reason to leave an object.
            if not scope.is_lenient and any(inner.verb not in ("each", "note") for inner in all_steps([step])):
                raise
        except TypeError as error:
            scope.manual(f"A field has the wrong type, so that {error} cannot be set in it.", "Correct that field.")
        if is_object and not isinstance(node, Mapping):
            scope.manual("The rule would replace the whole object.", "Correct the rule.")
    if steps is scope.rule.steps and node is not before and not scope.rule.sources:
        _at_change(before, node, scope).found(scope.rule.summary)
    return node


def _at_change(old: Node, new: Node, scope: Scope) -> Scope:
    """The scope at the first field that differs."""
    while isinstance(old, Collection) and isinstance(new, Collection) and not scope.is_sampled:
        successors = {entry.parsed: entry for entry in new.entries}
        entry = next((entry for entry in old.entries if entry.parsed and entry not in new.entries), None)
        if entry is None or not scope.root.start <= entry.start <= scope.root.end:
            break
        scope = replace(scope, position=entry.start)
        old, new = entry.value, successors[entry.parsed].value if entry.parsed in successors else Scalar(None)
    return scope


def _run(step: Step, node: Node, scope: Scope) -> Node:
    if step.strict and scope.is_lenient:
        try:
            return _run(step, node, replace(scope, is_lenient=False))
        except Uncertain as doubt:
            is_here = scope.root.start <= doubt.node.start <= scope.root.end
            advice = f"Make the change by hand: see `kubefix rules show {scope.rule.id}`."
            scope.manual("The fix depends on what an expression gives.", advice, doubt.node.start if is_here else -1)
    if step.verb in _NESTING:
        changed = _NESTING[step.verb](step, node, scope)
    else:
        changed = VERBS[step.verb](node, scope, step.argument)
    if step.then and changed is not node:
        return run_steps(step.then, changed, _at_change(node, changed, scope))
    return changed


def _run_since(step: Step, since: Release, node: Node, scope: Scope) -> Node:
    """Where the project's release is unknown, a step that has work to do only asks for it."""
    project = scope.rule.project
    today = scope.router.releases(project)[1]
    if today is None:
        trial = replace(scope, remarks=[], is_lenient=True)
        try:
            has_work = _run(step, node, trial) is not node or bool(trial.remarks)
        except Manual:
            has_work = True
        if has_work:
            ask = ask_for_target if scope.rule.breaks else ask_about_setting
            scope.remarks.append(replace(ask(project, scope.rule.id), position=scope.position))
        return node
    changed = _run(step, node, scope) if since <= today else node
    if changed is not node and (project == KUBERNETES or project not in scope.router.book.versioned):
        scope.found("", needs=str(since))
    return changed


def _applies(step: Step, node: Node, scope: Scope) -> bool:
    if step.sources and scope.source not in step.sources:
        return False
    if step.destinations and scope.destination not in step.destinations:
        return False
    return (step.when is None or holds(step.when, node, scope)) and not (
        step.unless and holds(step.unless, node, scope)
    )


def _each(step: Step, node: Node, scope: Scope) -> Node:
    if step.whole:
        scope = replace(scope, is_patch=False)
    if step.hop and isinstance(node, Mapping):
        return run_steps(step.steps, node, replace(scope, root=node, source=step.hop[0], destination=step.hop[1]))
    if step.argument == ".":
        return run_steps(step.steps, node, scope)
    for path in map(parse_path, as_tuple(step.argument)):
        found = list(select(node, path, scope.is_lenient))
        places = iter(found)

        def visit(entry: Entry, places: Any = places) -> Entry:
            place = next(places)
            if isinstance(entry.value, Scalar) and entry.value.value is None:
                return entry
            position = scope.position if scope.is_sampled or place.start < 0 else place.start
            inner = scope.at(position, entry.key or scope.key, scope.is_sampled or isinstance(place, Sampled))
            return entry.with_value(run_steps(step.steps, entry.value, inner))

        if found:
            node = update(node, path, visit, scope.is_lenient)
    return node


def _clone(step: Step, node: Node, scope: Scope) -> Node:
    """Puts a copy after each item of a list that the nested steps would change, with that change."""

    def extend(entry: Entry) -> Entry:
        if not isinstance(entry.value, Sequence):
            return entry
        items = []
        for item in entry.value.entries:
            items.append(item)
            copy = duplicate(item.value)
            changed = run_steps(step.steps, copy, scope) if isinstance(copy, Mapping) else copy
            if not any(same(changed, other.value) for other in (*entry.value.entries, *items)):
                items.append(Entry(None, changed))
        return entry.with_value(entry.value.with_entries(items))

    return update(node, parse_path(step.argument), extend, scope.is_lenient)


def _drop(node: Node, scope: Scope, paths: Any) -> Node:
    for path in as_tuple(paths):
        node = remove(node, parse_path(path), scope.is_lenient)
    return node


def _saying(kind: str) -> Callable[[Node, Scope, Any], Node]:
    def say(node: Node, scope: Scope, argument: Any) -> Node:
        details = argument if isinstance(argument, dict) else {"say": argument}
        entry = first(node, parse_path(details.get("at", ".")), lenient=True)
        position = entry.start if entry and "at" in details else -1
        value = str(plain(entry.value)) if entry and text_at(scope.root, "kind") != "Secret" else "..."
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


_NESTING: dict[str, Callable[[Step, Node, Scope], Node]] = {"each": _each, "clone": _clone}
VERBS: dict[str, Callable[[Node, Scope, Any], Node]] = {
    "move": move,
    "rename": rename,
    "distribute": distribute,
    "embed": embed,
    "drop": _drop,
    "set": set_value,
    "pin": pin,
    "add": add,
    "map": map_values,
    "replace": replace_text,
    "follow": _follow,
    "needs": _needs,
    "note": _saying("note"),
    "unsafe": _saying("unsafe"),
    "manual": _saying("manual"),
    "call": _call,
}
