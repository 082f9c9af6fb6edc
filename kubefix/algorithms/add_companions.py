"""Moves a part of an object into objects of another kind, which name the object."""

from kubefix.engine.scope import Scope
from kubefix.tree.nodes import Mapping, Node, Scalar, Sequence, build, entries_of, node_at, plain
from kubefix.tree.paths import Uncertain

_OWN_ANNOTATION = "kubectl.kubernetes.io/last-applied-configuration"


def add_companions(node: Node, scope: Scope, kind: str, suffix: str, reference: str, specs: str = "") -> Node:
    """One for each item of the field `specs`, or a single one. Each lists the object's name in `reference`."""
    name, items = node_at(scope.root, "metadata", "name"), node_at(node, specs) if specs else None
    if not isinstance(name, Scalar) or not isinstance(name.value, str):
        raise Uncertain(name or scope.root)
    if items is not None and not isinstance(items, Sequence) and not (isinstance(items, Scalar) and not items.value):
        raise Uncertain(items)
    old = plain(node_at(scope.root, "metadata"))
    shared = {key: old[key] for key in ("namespace", "labels", "annotations") if old.get(key)}
    if isinstance(shared.get("annotations"), dict):
        shared["annotations"].pop(_OWN_ANNOTATION, None)
    for number, item in enumerate([each.value for each in entries_of(items)] or [Mapping()], 1):
        if not isinstance(item, Mapping):
            raise Uncertain(item)
        metadata = {"name": f"{name.value}-{suffix}" + f"-{number}" * (number > 1), **shared}
        spec = {reference: [name.value], **plain(item)}
        new = build({"apiVersion": scope.destination, "kind": kind, "metadata": metadata, "spec": spec})
        assert isinstance(new, Mapping)
        scope.add_object(new)
    return node
