"""Takes a workload's selector from the cluster, where it can no longer change."""

from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from kubefix.catalog.apis import group_of
from kubefix.engine.scope import Scope
from kubefix.tree.nodes import Entry, Node, Scalar, build, duplicate, entries_of, plain, text_at
from kubefix.tree.paths import Path, first, parse_path

if TYPE_CHECKING:
    from kubefix.catalog.connection import Connection


def live_selector(node: Node, scope: Scope, path: Path, labels: str) -> Node | None:
    """The one that the live object has at `path`, if the `labels` are seen to match it. None without a cluster."""
    listing = next((each for each in scope.router.catalog.listings if each.connection), None)
    resource = listing and listing.find(group_of(scope.destination), text_at(node, "kind") or "")
    if not (listing and listing.connection and resource):
        return None
    name, namespace, own = (first(node, parse_path(at), True) for at in ("metadata.name", "metadata.namespace", labels))
    if not _literal(name) or (namespace and not _literal(namespace)):
        return None
    where = _literal(namespace) or listing.namespace
    found = _selectors(listing.connection, scope.destination, resource.plural, where, _literal(name), path)
    if not found or any(each != found[0] for each in found) or set(found[0] or ()) != {"matchLabels"}:
        return None
    wanted = found[0]["matchLabels"]
    entries = [entry for entry in entries_of(own.value if own else None) if entry.key in wanted and _literal(entry)]
    for entry in entries:
        if _literal(entry) != wanted[entry.key]:
            scope.unsafe(
                f"The live workload selects another value of the label {entry.key}, and its selector cannot change.",
                "Give the label its live value again, or recreate the workload.",
                entry.start,
            )
            return None
    if len(entries) < len(wanted):  # an expression gives the label, or an overlay adds it
        return None
    return build({"matchLabels": {entry.key: duplicate(entry.value) for entry in entries}})


def _literal(entry: Entry | None) -> str:
    value = entry and entry.value
    return (
        value.value if isinstance(value, Scalar) and isinstance(value.value, str) and not value.is_placeholder else ""
    )


@lru_cache(maxsize=1024)
def _selectors(
    connection: "Connection", api_version: str, plural: str, namespace: str, name: str, path: Path
) -> list[Any]:
    """Of the objects with this name. With no namespace given, the context's comes first, and then all others."""
    from kubefix.catalog.connection import StatusError, resource_path

    items = []
    with suppress(StatusError):
        items = [connection.get(resource_path(api_version, plural, namespace or connection.chosen.namespace, name))]
    if not items and not namespace:
        with suppress(StatusError):
            everywhere = resource_path(api_version, plural)
            items = list(connection.items(everywhere, whole=50, fieldSelector=f"metadata.name={name}"))
    return [plain(entry.value) if (entry := first(build(item), path, True)) else None for item in items]
