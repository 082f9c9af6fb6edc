"""Turns one of Go's durations into a number of seconds."""

import re
from fractions import Fraction

from kubefix.engine.scope import Scope
from kubefix.tree.nodes import Node, Scalar
from kubefix.tree.paths import Uncertain

_PART = r"(\d{1,12}(?:\.\d{1,9})?)(h|ms|m|s)"
_SECONDS: dict[str, int | Fraction] = {"h": 3600, "m": 60, "s": 1, "ms": Fraction(1, 1000)}


def duration_seconds(node: Node, scope: Scope) -> Node:
    if isinstance(node, Scalar) and node.value is None:
        return node
    if not isinstance(node, Scalar) or not re.fullmatch(f"0|(?:{_PART})+", str(node.value)):
        raise Uncertain(node)
    seconds = sum(Fraction(number) * _SECONDS[unit] for number, unit in re.findall(_PART, str(node.value)))
    if seconds % 1 or seconds >= 2**31:
        scope.manual("This duration is no whole number of seconds, or too long for one.", "Round it.", node.start)
    return Scalar(int(seconds))
