"""Finds out which of several kinds a reference means, where it gives only a name."""

from kubefix.engine.scope import Scope
from kubefix.engine.values import pin
from kubefix.rulebook.steps import PinDefault
from kubefix.tree.nodes import Node, plain, text_at


def infer_class(node: Node, scope: Scope, classes: dict[str, str], say: str, next: str) -> Node:
    """`classes` has the group of each kind. The nearest evidence decides, and it must point to one kind."""
    kind, group, name = (text_at(node, key) for key in ("kind", "group", "name"))
    whole = str(plain(scope.root))

    def candidates() -> list[str]:
        if kind or group:
            return [each for each in classes if kind == each or group == classes[each]]
        return (
            [each for each in classes if f"{classes[each]}/" in whole]  # in a label of that provider
            or [each for each in classes if name in scope.local.names_of(each)]
            or [each for each in classes if scope.router.catalog.lists_kind(classes[each], each).value]
        )

    found = candidates()
    if len(found) != 1:
        scope.manual(say, next)
    node = pin(node, scope, PinDefault(("kind",), found[0], why="required", before=("name",)))
    return pin(node, scope, PinDefault(("group",), classes[found[0]], why="required", before=("kind",)))
