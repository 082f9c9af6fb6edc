"""Finds the Kubernetes objects in a document: itself, the items of a list, and those that another object holds."""

from collections.abc import Callable

from kubefix.rulebook.model import Holder
from kubefix.tree.nodes import NOWHERE, Entry, Mapping, Node, Opaque, Scalar, Sequence, text_at
from kubefix.tree.paths import parse_path, update

# Gets an object and the kind of the nearest one around it that is no plain list. None takes the object out.
Visitor = Callable[[Mapping, str], Mapping | None]
NAMES = ("apiVersion", "kind")
LIST = "List"
_PLAIN_LIST = ("v1", LIST)


def is_object(node: Node) -> bool:
    return isinstance(node, Mapping) and node.entry("apiVersion") is not None and node.entry("kind") is not None


def api_of(node: Node | None) -> tuple[str, str]:
    """An object's apiVersion and kind. Each is empty where it is missing or unknown."""
    return text_at(node, "apiVersion") or "", text_at(node, "kind") or ""


def position_of(node: Mapping) -> int:
    """Where findings about an object point: at its apiVersion, if that is written."""
    entry = node.entry("apiVersion")
    return max(0, entry.start if entry and entry.start != NOWHERE else node.start)


def renamed(node: Mapping, api_version: str, kind: str) -> Mapping:
    for key, name in zip(NAMES, (api_version, kind), strict=True):
        old = node.get(key)
        if text_at(old) != name:
            node = node.with_field(key, old.with_sample(Scalar(name)) if isinstance(old, Opaque) else Scalar(name))
    return node


def map_objects(root: Node, holders: tuple[Holder, ...], visit: Visitor, inside: str = "") -> Node | None:
    """The tree with each object replaced by what `visit` returns for it, the inner ones first."""

    def inner(around: str) -> Callable[[Node], Node | None]:
        return lambda node: map_objects(node, holders, visit, around)

    if isinstance(root, Sequence):
        return _mapped(root, "[]", lambda item: item if _only_names(item) else inner(inside)(item))
    if not isinstance(root, Mapping) or not is_object(root):
        return root
    api_version, kind = api_of(root)
    node = root
    if kind.endswith(LIST) and isinstance(items := root.get("items"), Sequence):
        node = _mapped_list(root, items, inner(inside))
        if _lends_names(node):
            return node
    for holder in holders:
        if holder.kind == kind and api_version in holder.api_versions:
            changed = _mapped(node, holder.path, inner(kind))
            assert isinstance(changed, Mapping)
            node = changed
    return visit(node, inside)


def _only_names(item: Node) -> bool:
    """A reference, or a row in a table of APIs."""
    return isinstance(item, Mapping) and not any(map(item.entry, ("metadata", "spec", "items")))


def _mapped(node: Node, path: str, change: Callable[[Node], Node | None]) -> Node:
    def change_entry(entry: Entry) -> Entry | None:
        changed = change(entry.value)
        return entry.with_value(changed) if changed else None

    return update(node, parse_path(path), change_entry, lenient=True)


def _mapped_list(wrapper: Mapping, items: Sequence, change: Callable[[Node], Node | None]) -> Mapping:
    """kubectl looks up the list's own names too, so they follow its items.

    The items of a typed list, such as an IngressList, may leave their names to it.
    """
    implied = _item_api(wrapper)
    named = [_named(entry.value, implied) for entry in items.entries]
    results = [change(item) for item in named]
    wrapper = _following(wrapper, list(zip(named, results, strict=True)))
    entries = []
    for entry, item, result in zip(items.entries, named, results, strict=True):
        is_implied = item is not entry.value and api_of(result) == _item_api(wrapper)
        if is_implied and isinstance(result, Mapping):
            entries.append(entry if result is item else entry.with_value(result.without(*NAMES)))
        elif result is not None:
            entries.append(entry.with_value(result))
    return wrapper.with_field("items", items.with_entries(entries))


def _lends_names(wrapper: Mapping) -> bool:
    """Whether a typed list has an item on its own API, and so must stay there."""
    implied, items = _item_api(wrapper), wrapper.get("items")
    return isinstance(items, Sequence) and any(api_of(_named(e.value, implied)) == implied for e in items.entries)


def _item_api(wrapper: Mapping) -> tuple[str, str]:
    api_version, kind = api_of(wrapper)
    return api_version, kind.removesuffix(LIST)


def _named(item: Node, api: tuple[str, str]) -> Node:
    if not all(api) or not isinstance(item, Mapping) or any(map(item.entry, NAMES)):
        return item
    names = (Entry(key, Scalar(name)) for key, name in zip(NAMES, api, strict=True))
    return item.with_entries((*names, *item.entries))


def _following(wrapper: Mapping, changes: list[tuple[Node, Node | None]]) -> Mapping:
    """The list under new names, if all the items that shared its apiVersion have left it."""
    api_version, kind = _item_api(wrapper)
    own = [(api_of(old), new) for old, new in changes if api_of(old)[0] == api_version]
    if not own or any(api_of(new) == old for old, new in own):
        return wrapper
    successors = {api_of(new) for _, new in own if new is not None}
    if not kind or len(successors) != 1:
        return renamed(wrapper, *_PLAIN_LIST)
    api_version, kind = successors.pop()
    return renamed(wrapper, api_version, kind + LIST)
