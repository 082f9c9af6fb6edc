"""How Pulumi and cdk8s spell the names of fields."""

import re

from kubefix.syntax.code.names import camel_case, snake_case
from kubefix.tree.nodes import Node, entries_of

# The keys under these are the user's own.
FREE_FORM = {"labels", "annotations", "matchLabels", "nodeSelector", "properties", "parameters", "default", "example"}
INT_OR_STRING = {"servicePort", "maxSurge", "maxUnavailable"}
_SCHEMA, _LOWERED_SCHEMA = "openAPIV3Schema", "openApiv3Schema"


def api_key(key: str) -> str:
    key = camel_case(key)
    return snake_case(key).replace("_", "-") if key.startswith("xKubernetes") else key.replace(_LOWERED_SCHEMA, _SCHEMA)


def code_key(key: str, is_pulumi: bool, is_snake: bool) -> str:
    if key.startswith("x-kubernetes-"):
        return key.replace("-", "_") if is_pulumi or is_snake else camel_case(key.replace("-", "_"))
    key = key if is_pulumi and not is_snake else key.replace(_SCHEMA, _LOWERED_SCHEMA)
    return snake_case(key) if is_snake else key


def has_snake_keys(node: Node) -> bool | None:
    """By the first key of several words in a dict. None if it has none."""
    for entry in entries_of(node):
        if entry.key and (words := re.fullmatch(r"[a-z]+([_A-Z])\w+", entry.key)):
            return words[1] == "_"
        if entry.key not in FREE_FORM and (inner := has_snake_keys(entry.value)) is not None:
            return inner
    return None
