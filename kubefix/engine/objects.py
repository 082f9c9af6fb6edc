"""Finds the Kubernetes objects in a document: itself, the items of a list, and those that another object holds."""

from collections.abc import Callable

from kubefix.rulebook.model import Holder
from kubefix.tree.nodes import Entry, Mapping, Node, Sequence, text_at
from kubefix.tree.paths import parse_path, update

# Gets an object and the kind of the nearest one around it that is no plain list. None takes the object out.
Visitor = Callable[[Mapping, str], Mapping | None]


def is_object(node: Node) -> bool:
    return isinstance(node, Mapping) and node.entry("apiVersion") is not None and node.entry("kind") is not None


def api_of(node: Node | None) -> tuple[str, str]:
    """An object's apiVersion and kind. Each is empty where it is missing or unknown."""
    return text_at(node, "apiVersion") or "", text_at(node, "kind") or ""


def map_objects(root: Node, holders: tuple[Holder, ...], visit: Visitor, inside: str = "") -> Node | None:
    """The tree with each object replaced by what `visit` returns for it, the inner ones first."""

    def nested(around: str) -> Callable[[Entry], Entry | None]:
        def change(entry: Entry) -> Entry | None:
            changed = map_objects(entry.value, holders, visit, around)
            return entry.with_value(changed) if changed else None

        return change

    if isinstance(root, Sequence):
        return update(root, parse_path("[]"), nested(inside), lenient=True)
    if not isinstance(root, Mapping) or not is_object(root):
        return root
    api_version, kind = api_of(root)
    node: Node = root
    if kind.endswith("List") and isinstance(root.get("items"), Sequence):
        node = update(root, parse_path("items[]"), nested(inside), lenient=True)
    for holder in holders:
        if holder.kind == kind and api_version in holder.api_versions:
            node = update(node, parse_path(holder.path), nested(kind), lenient=True)
    assert isinstance(node, Mapping)
    return visit(node, inside)
