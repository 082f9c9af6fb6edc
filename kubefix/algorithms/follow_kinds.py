"""Updates a list of kinds that are written as `group/version/Kind`."""

import re
from dataclasses import replace

from kubefix.engine.routes import Route
from kubefix.engine.scope import Scope
from kubefix.findings import Safety, Severity
from kubefix.rulebook.steps import CallAlgorithm, DropFields, MoveField, RenameKeys, all_steps
from kubefix.tree.nodes import Entry, Node, Scalar, Sequence, text_at

_RESHAPES = (MoveField, RenameKeys, DropFields, CallAlgorithm)
_KIND = re.compile(r"(?P<api>(?:[a-z0-9.-]+/)?v\d\w*)/(?P<kind>[A-Z]\w*)(?P<subresource>[/.][\w*]+)?")


def follow_kinds(node: Node, scope: Scope) -> Node:
    """An item whose successor is in the list already is dropped."""
    if not isinstance(node, Sequence):
        return node
    written = {text_at(entry.value) for entry in node.entries}
    entries = []
    for entry in node.entries:
        new = _successor(entry, written, scope)
        if new is None:
            entries.append(entry)
        elif new not in written:
            entries.append(entry.with_value(Scalar(new)))
            written.add(new)
    return node.with_entries(entries)


def _successor(entry: Entry, written: set[str | None], scope: Scope) -> str | None:
    name = _KIND.fullmatch(text_at(entry.value) or "")
    route = scope.router.route(name["api"], name["kind"]) if name else None
    if name is None or route is None:
        return None
    if not route.destination or not isinstance(entry.value, Scalar):
        _report(name[0], route, entry, scope)
        return None
    new = f"{route.destination}/{route.kind}{name['subresource'] or ''}"
    message = f"The policy names {name[0]}, which {route.destination} replaces."
    if any(remark.safety is Safety.SAFE for remark in scope.effects.remarks):  # the finding has the first one's place
        scope.note(message, position=entry.start)
    scope.found(message, route.remark.needs, entry.start)
    if route.caveat and route.caveat.safety is Safety.UNSAFE:
        scope.effects.remarks.append(replace(route.caveat, rule=scope.rule.id, position=entry.start))
    if (
        new not in written
        and route.rule
        and any(isinstance(each.verb, _RESHAPES) for each in all_steps(route.rule.steps))
    ):
        scope.unsafe(
            f"{route.kind} has other fields in {route.destination}.",
            f"Check the policy's patterns against `kubefix rules show {route.rule.id}`.",
            entry.start,
        )
    return new


def _report(name: str, route: Route, entry: Entry, scope: Scope) -> None:
    if route.remark.add_on:
        scope.effects.remarks.append(replace(route.remark, rule=scope.rule.id, position=entry.start))
    elif route.remark.severity is Severity.REMOVED:
        advice = route.remark.next_step if route.held else "Remove it, or name what has taken its place."
        scope.manual(f"It names {name}: {route.remark.message}", advice, entry.start)
