"""Applies patches to plain data, closely enough to tell whether a migration changes a build."""

import copy
import tomllib
from collections.abc import Iterator
from functools import cache
from typing import Any

from kubefix.catalog.known import BUNDLED
from kubefix.engine.pointers import unescaped

_DIRECTIVE = "$patch"
_REPLACE = {_DIRECTIVE: "replace"}


class PatchFails(Exception):
    """A JSON patch names a field that is not there."""


@cache
def behaviour() -> dict[str, Any]:
    return tomllib.loads((BUNDLED / "kustomize" / "behaviour.toml").read_text("utf-8"))


def merged(base: Any, patch: Any, merges_lists: bool = True, name: str = "") -> Any:
    """A strategic merge. None where the patch deletes."""
    if isinstance(patch, dict):
        if patch.get(_DIRECTIVE) == "delete":
            return None
        result = dict(base) if isinstance(base, dict) and patch.get(_DIRECTIVE) != "replace" else {}
        for key, value in patch.items():
            result[key] = merged(result.get(key), value, merges_lists, key)
            if result[key] is None or key.startswith("$"):
                del result[key]
        return result
    if not isinstance(patch, list):
        return patch
    key = behaviour()["merge-keys"].get(name)
    if key and merges_lists and _REPLACE not in patch and _are_mappings(base) and _are_mappings(patch):
        items = {str(item.get(key)): item for item in base}
        items |= {str(item.get(key)): merged(items.get(str(item.get(key))), item) for item in patch}
        return [item for item in items.values() if item is not None]
    return [item for item in patch if item != _REPLACE]


def _are_mappings(items: Any) -> bool:
    return isinstance(items, list) and all(isinstance(item, dict) for item in items)


def values_under(data: Any, key: str) -> Iterator[Any]:
    if isinstance(data, dict):
        yield data.get(key)
        data = list(data.values())
    if isinstance(data, list):
        yield from (value for item in data for value in values_under(item, key))


def tokens_of(pointer: Any) -> list[str]:
    return str(pointer).split("/")[1:]


def value_at(data: Any, tokens: list[str]) -> Any:
    try:
        for token in tokens:
            data = data[_key(data, token)]
    except (LookupError, TypeError, ValueError):
        raise PatchFails from None
    return data


def _key(parent: Any, token: str) -> Any:
    if isinstance(parent, list):
        return len(parent) if token == "-" else int(token)
    return unescaped(token)


def operated(data: Any, operations: list[Any]) -> Any:
    """A JSON patch."""
    data = copy.deepcopy(data)
    for operation in operations:
        try:
            verb, (*above, last) = operation["op"], tokens_of(operation["path"])
            source = value_at(data, tokens_of(operation["from"])) if "from" in operation else operation.get("value")
            value = copy.deepcopy(source)
            if verb == "move":
                data = operated(data, [{"op": "remove", "path": operation["from"]}])
            parent = value_at(data, above)
            key = _key(parent, last)
            if verb == "remove":
                del parent[key]
            elif verb == "test" and parent[key] != value:
                raise PatchFails
            elif verb not in ("test", "replace") and isinstance(parent, list):
                parent.insert(key, value)
            elif verb != "test":
                parent[key] = value
        except (LookupError, TypeError, ValueError):
            raise PatchFails from None
    return data


def surplus(got: Any, wanted: Any) -> Any:
    """A merge patch of nulls for the fields that only `got` has. It is empty if there are none."""
    if not isinstance(got, dict) or not isinstance(wanted, dict):
        return {}
    patches = {key: surplus(value, wanted[key]) if key in wanted else None for key, value in got.items()}
    return {key: patch for key, patch in patches.items() if patch != {}}


def first_difference(got: Any, wanted: Any) -> str:
    """The path to it, as far as that leads through mappings."""
    if not isinstance(got, dict) or not isinstance(wanted, dict):
        return ""
    key = next(key for key in {**wanted, **got} if key not in got or key not in wanted or got[key] != wanted[key])
    inner = first_difference(got.get(key), wanted.get(key))
    return f"{key}.{inner}" if inner else str(key)
