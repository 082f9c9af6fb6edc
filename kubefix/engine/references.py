"""The `follow` verb: a reference moves along with the API that it names."""

import re
from dataclasses import replace
from typing import Any

from kubefix.catalog.apis import group_of, version_of
from kubefix.engine.pointers import translate
from kubefix.engine.routes import Route, Router
from kubefix.engine.scope import Scope
from kubefix.findings import Safety
from kubefix.rulebook.model import all_steps
from kubefix.tree.nodes import Entry, Mapping, Node, Scalar, text_at
from kubefix.tree.paths import parse_path, update

_JQ_STEP = re.compile(r"\.\w+\??|\[\d*\]\??")


def routes_for(router: Router, kind: str, group: str | None, version: str | None) -> list[Route]:
    """The conversions of a kind that start in this group and version. None matches any."""
    sources = dict.fromkeys(api.api_version for api in router.book.apis if api.kind == kind)
    matching = (s for s in sources if group in (None, group_of(s)) and version in (None, version_of(s)))
    return [route for source in matching if (route := router.route(source, kind)) and route.destination]


def follow(node: Node, scope: Scope, argument: dict[str, Any]) -> Node:
    """`argument` names the reference's fields: `api-version` or `group` and `version`, `kind`, and its field paths."""
    kind_key = argument.get("kind", "kind")
    kind = text_at(node, kind_key)
    if not isinstance(node, Mapping) or kind is None:
        return node
    group: str | None
    version: str | None
    if "api-version" in argument:
        written = text_at(node, argument["api-version"])
        if written is None:
            return node
        group, version = group_of(written), version_of(written)
    else:
        group, version = text_at(node, argument.get("group", "")), text_at(node, argument.get("version", ""))
    route = next(iter(routes_for(scope.router, kind, group, version)), None)
    if route is None or (group is None and version is None):
        return node
    names = {
        kind_key: route.kind,
        argument.get("api-version"): route.destination,
        argument.get("group"): group_of(route.destination),
        argument.get("version"): version_of(route.destination),
    }
    changed: Node = node
    for key, name in names.items():
        if key and isinstance(changed, Mapping) and isinstance(node.get(key), Scalar) and text_at(node, key) != name:
            changed = changed.with_field(key, Scalar(name))
    for path in argument.get("pointers", ()):
        changed = update(changed, parse_path(path), lambda entry: _pointer(entry, route, scope), lenient=True)
    for path in argument.get("expressions", ()):
        changed = update(changed, parse_path(path), lambda entry: _expression(entry, route, scope), lenient=True)
    if changed is not node:
        message = f"A reference names {kind} in {route.source}, which {route.destination} replaces."
        scope.found(message, route.remark.needs)
        if route.caveat and route.caveat.safety is Safety.UNSAFE:
            scope.remarks.append(replace(route.caveat, position=scope.position))
    return changed


def _expression(entry: Entry, route: Route, scope: Scope) -> Entry:
    """A jq path such as `.spec.rules[]?.host`. Anything more stays as it is, with a note."""
    text = text_at(entry.value) or ""
    words = _JQ_STEP.findall(text)
    if "".join(words) != text or not words:
        moves = (
            step.argument["from"] for step in all_steps(route.rule.steps if route.rule else ()) if step.verb == "move"
        )
        if any(re.search(rf"\.{re.escape(path.rpartition('.')[2])}\b", text) for path in moves):
            scope.note(
                "This expression may name a field that has moved.",
                f"Check it against {route.destination}.",
                entry.start,
            )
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
