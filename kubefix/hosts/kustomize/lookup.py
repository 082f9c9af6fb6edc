"""Looks values up: in a document, in plain data, and in rules/kustomize/behaviour.toml."""

import os
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from kubefix.catalog.known import BUNDLED
from kubefix.engine.objects import is_object
from kubefix.tree.nodes import Mapping, Node, Sequence, text_at
from kubefix.tree.paths import parse_path, select

NAMES = ("kustomization.yaml", "kustomization.yml", "Kustomization")


@cache
def behaviour() -> dict[str, Any]:
    return tomllib.loads((BUNDLED / "kustomize" / "behaviour.toml").read_text("utf-8"))


def shown(path: Path) -> str:
    """A path as the user finds it from the current folder."""
    return Path(os.path.relpath(path)).as_posix()


def nodes(root: Node, *paths: str) -> Iterator[Node]:
    return (entry.value for path in paths for entry in select(root, parse_path(path), lenient=True))


def mappings(root: Node, *paths: str) -> Iterator[Mapping]:
    return (node for node in nodes(root, *paths) if isinstance(node, Mapping))


def strings(root: Node, *paths: str) -> Iterator[str]:
    return filter(None, map(text_at, nodes(root, *paths)))


def objects_in(root: Node) -> list[Mapping]:
    """A document's object, or those that it lists."""
    items = root.get("items") if isinstance(root, Mapping) else root
    if isinstance(items, Sequence):
        return [each for entry in items.entries for each in objects_in(entry.value)]
    return [root] if isinstance(root, Mapping) and is_object(root) else []


def values_under(data: Any, key: str) -> Iterator[Any]:
    if isinstance(data, dict):
        yield data.get(key)
        data = list(data.values())
    if isinstance(data, list):
        yield from (value for item in data for value in values_under(item, key))
