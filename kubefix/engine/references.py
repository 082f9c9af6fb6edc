"""The `follow` verb: a reference moves along with the API that it names."""

from dataclasses import replace
from typing import Any

from kubefix.catalog.apis import group_of, version_of
from kubefix.engine.pointers import translate
from kubefix.engine.routes import Route, Router
from kubefix.engine.scope import Scope
from kubefix.findings import Safety
from kubefix.tree.nodes import Entry, Mapping, Node, Scalar, text_at
from kubefix.tree.paths import parse_path, update


def routes_for(router: Router, kind: str, group: str | None, version: str | None) -> list[Route]:
    """The conversions of a kind that start in this group and version. None matches any."""
    sources = dict.fromkeys(api.api_version for api in router.book.apis if api.kind == kind)
    matching = (s for s in sources if group in (None, group_of(s)) and version in (None, version_of(s)))
    return [route for source in matching if (route := router.route(source, kind)) and route.destination]


def follow(node: Node, scope: Scope, argument: dict[str, Any]) -> Node:
    """`argument` names the reference's fields: `api-version`, or `group` and `version`; `kind`; `pointers`."""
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
    if changed is not node:
        message = f"A reference names {kind} in {route.source}, which {route.destination} replaces."
        scope.found(message, route.remark.needs)
        if route.caveat and route.caveat.safety is Safety.UNSAFE:
            scope.remarks.append(replace(route.caveat, position=scope.position))
    return changed


def _pointer(entry: Entry, route: Route, scope: Scope) -> Entry:
    pointer = text_at(entry.value)
    if pointer is None or not pointer.startswith("/"):
        return entry
    moved = translate(scope.router, route, pointer.split("/")[1:])
    if moved is None:
        scope.manual(f"{pointer} has no single counterpart in {route.destination}.", "Update it by hand.", entry.start)
    new = "/" + "/".join(moved.tokens)
    return entry if new == pointer else entry.with_value(Scalar(new))
