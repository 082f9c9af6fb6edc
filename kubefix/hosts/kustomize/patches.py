"""Applies patches to plain data, closely enough to tell whether a migration changes a build."""

from typing import Any

from jsonpatch import JsonPatchException, apply_patch
from jsonpointer import JsonPointerException, resolve_pointer

from kubefix.hosts.kustomize.lookup import behaviour

_DIRECTIVE = "$patch"
_REPLACE = {_DIRECTIVE: "replace"}


class PatchFails(Exception):
    """A JSON patch does not apply."""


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
    key = merges_lists and _REPLACE not in patch and behaviour()["merge-keys"].get(name)
    if key and isinstance(base, list) and all(isinstance(item, dict) for item in base + patch):
        items = {str(item.get(key)): item for item in base}
        items |= {str(item.get(key)): merged(items.get(str(item.get(key))), item) for item in patch}
        return [item for item in items.values() if item is not None]
    return [item for item in patch if item != _REPLACE]


def json_patched(data: Any, operations: list[Any]) -> Any:
    try:
        for operation in operations:
            # Kustomize lets `replace` add a field that a mapping lacks.
            is_field = isinstance(resolve_pointer(data, operation["path"].rpartition("/")[0]), dict)
            data = apply_patch(
                data, [{**operation, "op": "add"} if is_field and operation["op"] == "replace" else operation]
            )
    except (JsonPatchException, JsonPointerException, AttributeError, LookupError, TypeError):
        raise PatchFails from None
    return data
