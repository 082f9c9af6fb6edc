"""Finds the values that an object's API would refuse. Another tool must replace them first."""

import re
import tomllib
from functools import cache

from kubefix.catalog.known import BUNDLED
from kubefix.tree.nodes import Mapping, Node, Opaque, Scalar, text_at
from kubefix.tree.paths import parse_path, select


@cache
def _table() -> dict[str, dict[str, str]]:
    return tomllib.loads((BUNDLED / "known" / "accepted.toml").read_text("utf-8"))


def refused_values(node: Mapping) -> frozenset[Node]:
    return frozenset(
        value
        for path, pattern in _table().get(text_at(node, "kind") or "", {}).items()
        for entry in select(node, parse_path(path), lenient=True)
        if (value := entry.value.sample if isinstance(entry.value, Opaque) else entry.value)
        and not (isinstance(value, Scalar) and (value.value in (None, "") or re.fullmatch(pattern, str(value.value))))
    )
