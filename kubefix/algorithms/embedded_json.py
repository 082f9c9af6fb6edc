"""Turns JSON in a string into fields."""

import json
from typing import Any

from kubefix.engine.scope import Scope
from kubefix.tree.nodes import Node, Opaque, Scalar, build
from kubefix.tree.paths import Uncertain


def embedded_json(node: Node, scope: Scope, keys: list[str]) -> Node:
    """Go reads JSON keys in any letter case and skips unknown ones. `keys` are the known ones, as spelled now."""
    if isinstance(node, Opaque) or (isinstance(node, Scalar) and node.is_placeholder):
        raise Uncertain(node)
    spelling = {key.lower(): key for key in keys}

    def respelled(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        return {spelling[key.lower()]: value for key, value in pairs if key.lower() in spelling and value is not None}

    try:
        data = json.loads(str(node.value) if isinstance(node, Scalar) else "", object_pairs_hook=respelled)
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict):
        scope.manual("This should hold a JSON object, and the server ignored it.", "Correct or remove it.")
    return build(data)
