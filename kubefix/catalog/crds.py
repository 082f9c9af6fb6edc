"""Reads CustomResourceDefinitions, alone or in lists."""

from collections.abc import Iterator

from kubefix.catalog.listing import Resource
from kubefix.tree.nodes import Mapping, Node, Scalar, Sequence, text_at

CRD = "CustomResourceDefinition"


def definitions(root: Node) -> Iterator[Mapping]:
    kind = text_at(root, "kind") or ""
    if isinstance(root, Mapping) and kind == CRD:
        yield root
    elif kind == f"{CRD}List":  # the server's own list gives its items no kind
        yield from (item for item in _items(root, "items") if isinstance(item, Mapping))
    else:
        for item in _items(root, "items") if kind.endswith("List") else _items(root):
            yield from definitions(item)


def defined_resource(crd: Mapping, provider: str = "") -> Resource | None:
    """None for a patch, or a template that hides the names."""
    group, kind = text_at(crd, "spec", "group"), text_at(crd, "spec", "names", "kind")
    if not group or not kind:
        return None
    listed = _items(crd, "spec", "versions")
    names = (
        [text_at(item, "name") for item in listed if _is_served(item)] if listed else [text_at(crd, "spec", "version")]
    )
    return Resource(
        group, kind, text_at(crd, "spec", "names", "plural") or "", frozenset(filter(None, names)), provider
    )


def _is_served(version: Node) -> bool:
    served = version.get("served") if isinstance(version, Mapping) else None
    return not (isinstance(served, Scalar) and served.value is False)


def _items(node: Node | None, *keys: str) -> list[Node]:
    for key in keys:
        node = node.get(key) if isinstance(node, Mapping) else None
    return [entry.value for entry in node.entries] if isinstance(node, Sequence) else []
