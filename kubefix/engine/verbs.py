"""Runs the steps of a rule. Each verb takes a node, and returns the node that replaces it."""

from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from typing import Any

from kubefix.catalog.apis import KUBERNETES, Release
from kubefix.engine import moves, values
from kubefix.engine.conditions import Guessed, holds
from kubefix.engine.headlines import ask_about_setting, ask_for_target
from kubefix.engine.scope import Effects, Manual, OnExpression, Role, Scope
from kubefix.engine.upgrade_order import running
from kubefix.findings import Safety
from kubefix.rulebook import steps as verbs
from kubefix.rulebook.steps import Step, all_steps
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
from kubefix.tree.paths import Path, Sampled, Uncertain, first, select, update


def run_steps(steps: tuple[Step, ...], node: Node, scope: Scope) -> Node:
    if isinstance(node, Opaque) and isinstance(node.sample, Mapping | Sequence):
        return node.with_sample(run_steps(steps, node.sample, scope._replace(expression=node)))
    is_object = node is scope.root
    for step in steps:
        try:
            if _applies(step, node, scope):
                node = _run_since(step, step.since, node, scope) if step.since else _run(step, node, scope)
        except Uncertain:
            if not scope.skips_expressions and not all(map(_only_notes, all_steps([step]))):
                raise
        except TypeError as error:
            scope.manual(f"A field has the wrong type, so that {error} cannot be set in it.", "Correct that field.")
        if is_object and not isinstance(node, Mapping):
            scope.manual("The rule would replace the whole object.", "Correct the rule.")
    return node


def _only_notes(step: Step) -> bool:
    """A note is no reason to leave an object."""
    return isinstance(step.verb, verbs.Each) or (isinstance(step.verb, verbs.Say) and step.verb.safety is Safety.NOTE)


def at_first_change(old: Node, new: Node, scope: Scope) -> Scope:
    while isinstance(old, Collection) and isinstance(new, Collection) and not scope.expression:
        successors = {entry.parsed: entry for entry in new.entries}
        entry = next((entry for entry in old.entries if entry.parsed and entry not in new.entries), None)
        if entry is None or not scope.root.start <= entry.start <= scope.root.end:
            break
        scope = scope._replace(position=entry.start)
        old, new = entry.value, successors[entry.parsed].value if entry.parsed in successors else Scalar(None)
    return scope


def _applies(step: Step, node: Node, scope: Scope) -> bool:
    try:
        return (
            (not step.sources or scope.source in step.sources)
            and (not step.destinations or scope.destination in step.destinations)
            and (step.when is None or holds(step.when, node, scope))
            and not (step.unless and holds(step.unless, node, scope))
        )
    except Guessed:  # enough to run checks, but not to edit
        if all(isinstance(each.verb, verbs.Each | verbs.Say) for each in all_steps([step])):
            return True
        raise


def _run(step: Step, node: Node, scope: Scope) -> Node:
    if step.strict and scope.skips_expressions:
        try:
            return _run(step, node, scope._replace(on_expression=OnExpression.STOP))
        except Uncertain as doubt:
            advice = f"Make the change by hand: see `kubefix rules show {scope.rule.id}`."
            scope.manual("The fix depends on what an expression gives.", advice, scope.position_of(doubt.node))
    changed = node
    match step.verb:
        case verbs.Each(paths):
            for path in paths:
                changed = _each(path, step.steps, changed, scope._replace(role=Role.OBJECT) if step.whole else scope)
        case verbs.Convert(source, destination) if isinstance(node, Mapping):
            changed = run_steps(step.steps, node, scope._replace(root=node, source=source, destination=destination))
        case verbs.CloneItems(path):
            changed = update(node, path, lambda entry: _clone(entry, step.steps, scope), scope.skips_expressions)
        case verb:
            changed = _VERBS[type(verb)](node, scope, verb)
    if step.then and changed is not node:
        return run_steps(step.then, changed, at_first_change(node, changed, scope))
    return changed


def _run_since(step: Step, since: Release, node: Node, scope: Scope) -> Node:
    """Where the project's release is unknown, a step that has work to do only asks for it."""
    project = scope.rule.project
    is_add_on = project != KUBERNETES and project in scope.router.book.versioned
    if is_add_on and scope.skips_expressions and not _has_work(step, node, scope):
        return node  # without asking for the release, which may mean reading the whole repository
    target, today = scope.router.releases(project)
    is_held = is_add_on and today and target and today < since <= target and scope.router.catalog.today(project)
    if today is None or is_held:
        if is_held and _has_work(step, node, scope):
            say = scope.manual if scope.rule.breaks else scope.note
            message = f"Held back: the fix needs {project} {since}, and {running(scope.router.catalog, project)}."
            say(message, f"In the change that upgrades it, run kubefix again with --current {project}={since}.")
        elif _has_work(step, node, scope):
            ask = ask_for_target if scope.rule.breaks else ask_about_setting
            question = replace(ask(project, scope.rule.id), position=scope.position)
            if scope.router.is_tool(project):
                question.next_step = f"Pass --select default,{project}, or --target {project}=VERSION for an old one."
            scope.effects.remarks.append(question)
        return node
    changed = _run(step, node, scope) if since <= today else node
    if changed is not node and not is_add_on:
        scope.found("", needs=str(since))
    return changed


def _has_work(step: Step, node: Node, scope: Scope) -> bool:
    trial = scope._replace(effects=Effects(), on_expression=OnExpression.SKIP)
    try:
        return _run(step, node, trial) is not node or trial.effects != Effects()
    except (Manual, Uncertain):
        return True


def _each(path: Path, steps: tuple[Step, ...], node: Node, scope: Scope) -> Node:
    if not path:
        return run_steps(steps, node, scope)
    places = list(select(node, path, scope.skips_expressions))[::-1]

    def visit(entry: Entry) -> Entry:
        place = places.pop()
        if isinstance(entry.value, Scalar) and entry.value.value is None:
            return entry
        inner = scope._replace(
            position=scope.position if scope.expression or place.start < 0 else place.start,
            key=entry.key or scope.key,
            expression=place.expression if isinstance(place, Sampled) else scope.expression,
        )
        return entry.with_value(run_steps(steps, entry.value, inner))

    return update(node, path, visit, scope.skips_expressions) if places else node


def _clone(entry: Entry, steps: tuple[Step, ...], scope: Scope) -> Entry:
    """Puts a copy after each item of a list that the steps would change, with that change."""
    if not isinstance(entry.value, Sequence):
        return entry
    items = []
    for item in entry.value.entries:
        items.append(item)
        copy = duplicate(item.value)
        changed = run_steps(steps, copy, scope) if isinstance(copy, Mapping) else copy
        if not any(same(changed, other.value) for other in (*entry.value.entries, *items)):
            items.append(Entry(None, changed))
    return entry.with_value(entry.value.with_entries(items))


def _say(node: Node, scope: Scope, verb: verbs.Say) -> Node:
    entry, kind = first(node, verb.at or (), lenient=True), text_at(scope.root, "kind")
    value = str(plain(entry.value)) if entry and kind != "Secret" and "{value}" in verb.say + verb.next else "..."
    say, next_step = (text.replace("{key}", scope.key).replace("{value}", value) for text in (verb.say, verb.next))
    getattr(scope, verb.safety)(say, next_step, entry.start if entry and verb.at is not None else -1)
    return node


def _call(node: Node, scope: Scope, verb: verbs.CallAlgorithm) -> Node:
    """Algorithms build on the engine, which knows them only by the names that rules give."""
    name = verb.name.replace("-", "_")
    algorithm: Callable[..., Node] = getattr(import_module(f"kubefix.algorithms.{name}"), name)
    return algorithm(node, scope, **verb.arguments)


def _needs(node: Node, scope: Scope, verb: verbs.NeedsRelease) -> Node:
    scope.found("", needs=verb.release)
    return node


_VERBS: dict[type, Callable[[Node, Scope, Any], Node]] = {
    verbs.MoveField: moves.move,
    verbs.RenameKeys: moves.rename,
    verbs.Distribute: moves.distribute,
    verbs.DropFields: moves.drop,
    verbs.SetField: values.set_value,
    verbs.PinDefault: values.pin,
    verbs.AddItem: values.add,
    verbs.MapValues: values.map_values,
    verbs.ReplaceText: values.replace_text,
    verbs.EmbedYaml: values.embed,
    verbs.NeedsRelease: _needs,
    verbs.Say: _say,
    verbs.CallAlgorithm: _call,
}
