"""The `follow` verb: a reference moves along with the API that it names."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from kubefix.catalog.apis import group_of, version_of
from kubefix.engine.pointers import translate
from kubefix.engine.routes import Route
from kubefix.engine.scope import Scope
from kubefix.findings import Safety
from kubefix.rulebook.steps import MoveField, all_steps
from kubefix.tree.nodes import Entry, Mapping, Node, Scalar, text_at
from kubefix.tree.paths import parse_path, update

_JQ_STEP = re.compile(r"\.\w+\??|\[\d*\]\??")


def follow(
    node: Node,
    scope: Scope,
    kind: str = "kind",
    api_version: str = "",
    group: str = "",
    version: str = "",
    pointers: Iterable[str] = (),
    expressions: Iterable[str] = (),
) -> Node:
    """The arguments are the keys of the reference's fields, and the paths to its field paths."""
    named, written = text_at(node, kind), text_at(node, api_version)
    parts = (group_of(written), version_of(written)) if written else (text_at(node, group), text_at(node, version))
    if not isinstance(node, Mapping) or named is None or parts == (None, None):
        return node
    route = next(iter(scope.router.routes_for(named, *parts)), None)
    if route is None:
        return node
    new, changed = route.destination, node
    for key, name in {kind: route.kind, api_version: new, group: group_of(new), version: version_of(new)}.items():
        if isinstance(node.get(key), Scalar) and text_at(node, key) != name:
            changed = changed.with_field(key, Scalar(name))
    result: Node = changed
    for paths, move in ((pointers, _pointer), (expressions, _expression)):
        for path in paths:
            result = update(result, parse_path(path), partial(move, route=route, scope=scope), lenient=True)
    if result is not node:
        message = f"A reference names {named} in {route.source}, which {route.destination} replaces."
        scope.found(message, route.remark.needs)
        if route.caveat and route.caveat.safety is Safety.UNSAFE:
            scope.effects.remarks.append(replace(route.caveat, position=scope.position))
    return result


def _expression(entry: Entry, route: Route, scope: Scope) -> Entry:
    """A jq path such as `.spec.rules[]?.host`. Anything more stays as it is, with a note."""
    text = text_at(entry.value) or ""
    words = _JQ_STEP.findall(text)
    if "".join(words) != text or not words:
        verbs = (step.verb for step in all_steps(route.rule.steps if route.rule else ()))
        moved_keys = {verb.source[-1] for verb in verbs if isinstance(verb, MoveField) and verb.source}
        if moved_keys & {word.strip(".?") for word in words}:
            advice = f"Check it against {route.destination}."
            scope.note("This expression may name a field that has moved.", advice, entry.start)
        return entry
    tokens = [f"[{index}=]" if word[0] == "[" else word.strip(".?") for index, word in enumerate(words)]
    moved = translate(scope.router, route, tokens)
    if moved is None:
        return _lost(entry, text, route, scope)
    spelling = dict(zip(tokens, words, strict=True))
    new = "".join(spelling.get(token, "." + token) for token in moved.tokens)
    return entry if new == text else entry.with_value(Scalar(new))


def _lost(entry: Entry, path: str, route: Route, scope: Scope) -> Entry:
    """Within one group, a reference does not tell whether its paths were written for the old version."""
    if group_of(route.source) != group_of(route.destination):
        scope.manual(f"{path} has no single counterpart in {route.destination}.", "Update it by hand.", entry.start)
    return entry


def _pointer(entry: Entry, route: Route, scope: Scope) -> Entry:
    pointer = text_at(entry.value)
    if pointer is None or not pointer.startswith("/"):
        return entry
    moved = translate(scope.router, route, pointer.split("/")[1:])
    if moved is None:
        return _lost(entry, pointer, route, scope)
    new = "/" + "/".join(moved.tokens)
    return entry if new == pointer else entry.with_value(Scalar(new))
