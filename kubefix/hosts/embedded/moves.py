"""The fields that a conversion moves, and text that still points at them."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

from kubefix.catalog.known import BUNDLED
from kubefix.tree.nodes import Node, entries_of

Keys = tuple[str, ...]
_FIELD_PATH = re.compile(r"(?<![\w/-])/?[A-Za-z][\w-]*+(?:[./][\w*-]++|\[[^\]\s]*+\])++")


@cache
def _same_fields() -> dict[str, Any]:
    return tomllib.loads((BUNDLED / "code" / "same-fields.toml").read_text("utf-8"))


@lru_cache(maxsize=32)
def has_same_fields(api_version: str, kind: str, text: str) -> bool:
    row = _same_fields().get(api_version, {})
    return kind in row.get("kinds", ()) and not re.search(row.get("unless", "(?!)"), text)


def field_paths(node: Node, above: Keys = ()) -> Iterator[Keys]:
    """Without the indexes of lists."""
    for entry in entries_of(node):
        path = (*above, entry.key) if entry.key else above
        yield from (path, *field_paths(entry.value, path))


def moved_fields(old: Node, new: Node) -> set[Keys]:
    return set() if old is new else set(field_paths(old)) - set(field_paths(new))


@lru_cache(maxsize=256)
def _paths_in(text: str, fields: frozenset[str]) -> list[tuple[str, Keys]]:
    """Those that name one of the top-level `fields`. Each object of a file asks."""
    paths = ((path, tuple(re.findall(r"[A-Za-z][\w-]*", path))) for path in dict.fromkeys(_FIELD_PATH.findall(text)))
    return [(path, keys) for path, keys in paths if not fields.isdisjoint(keys)]


def paths_into(text: str, moved: set[Keys], through: str = "") -> Iterator[str]:
    """The field paths and JSON pointers that lead to a moved field, or to a list item around one."""
    for path, keys in _paths_in(text, frozenset(each[0] for each in moved)):
        for rest in (keys[start:] for start in range(len(keys) - 1) if not through or through in keys[:start]):
            is_around = path[-1] in "0123456789]-" and any(each[: len(rest)] == rest for each in moved)
            if is_around or any(rest[:end] in moved for end in range(2, len(rest) + 1)):
                yield path
