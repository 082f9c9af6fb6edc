"""Turns YAML in a string into fields."""

from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.events import AliasEvent

from kubefix.engine.scope import Scope
from kubefix.tree.nodes import Mapping, Node, Scalar, build
from kubefix.tree.paths import Uncertain

_BY_HAND = "Make it a mapping by hand, with {} for each empty section, and run kubefix again."


def embedded_yaml(node: Node, scope: Scope, sections: list[str]) -> Node:
    """`kubectl apply` drops a key without a value, so at the top and under the keys in `sections` it gets `{}`."""
    if isinstance(node, Mapping):
        return node
    if not isinstance(node, Scalar):
        raise Uncertain(node)

    def checked(value: Any, is_section: bool, has_sections: bool) -> Any:
        if isinstance(value, dict) and all(isinstance(key, str) for key in value):
            return {key: checked(each, has_sections, key in sections) for key, each in value.items()}
        if isinstance(value, list):
            return [checked(each, False, False) for each in value]
        if value is None and is_section:
            return {}
        if not isinstance(value, str | int | float):
            scope.manual("The text has an empty value, or one that a manifest cannot hold as it is.", _BY_HAND)
        return value

    yaml: Any = YAML(typ="safe", pure=True)
    try:
        has_alias = any(isinstance(event, AliasEvent) for event in yaml.parse(str(node.value)))
        data = None if has_alias else yaml.load(str(node.value))
    except (YAMLError, RecursionError, TypeError, ValueError):
        data = None
    if not isinstance(data, dict):
        scope.manual("The text is not one YAML mapping without aliases.", _BY_HAND)
    return build(checked(data, False, True))
