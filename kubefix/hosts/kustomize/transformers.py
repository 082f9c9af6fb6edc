"""Foresees what labels, `images`, variables and replacements write into a resource."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from kubefix.catalog.apis import group_of
from kubefix.hosts.kustomize.lookup import behaviour
from kubefix.hosts.kustomize.model import PatchRef, PatchType, fits
from kubefix.tree.nodes import plain

DOTTED_WORD = re.compile(r"\[[^\]]*\]|[^.\[]+")
_PICKS_ITEMS = re.compile(r"\*|\d+|\[\d+\]|\[.*=.*\]")
_IMAGE = re.compile(r"(.*?)([:@][^/]*)?$", re.DOTALL)
_VARIABLE = "$("


class Labelling(NamedTuple):
    pairs: dict[str, Any]
    keys: list[str]
    creates: bool


def spec_keys(path: str) -> list[str]:
    """A field spec's path passes through lists without a sign of them."""
    return [key.removesuffix("[]").replace("\\/", "/") for key in re.split(r"(?<!\\)/", path) if key]


def labellings(kustomization: dict[str, Any], api_version: str, kind: str) -> Iterator[Labelling]:
    """Where a kustomization's own labels go in an object."""
    listed = kustomization.get("labels")
    entries = [entry for entry in (listed if isinstance(listed, list) else ()) if isinstance(entry, dict)]
    for entry in (*entries, {"pairs": kustomization.get("commonLabels"), "includeSelectors": True}):
        if not isinstance(entry.get("pairs"), dict) or not entry["pairs"]:
            continue
        for spec in behaviour()["labels"]:
            is_wanted = "with" not in spec or any(entry.get(option) for option in spec["with"])
            is_group = spec.get("group") in (None, group_of(api_version))
            if is_wanted and is_group and kind in spec.get("kinds", [kind]):
                yield from (Labelling(entry["pairs"], spec_keys(path), spec["create"]) for path in spec["paths"])


def labelled(data: Any, kustomization: dict[str, Any]) -> Any:
    for labelling in labellings(kustomization, str(data.get("apiVersion")), str(data.get("kind"))):
        data = _with_labels(data, labelling)
    return data


def written(data: Any, ref: PatchRef, path: str) -> Any:
    """The object once a field spec or a replacement has written at a path. A string only shows that it changed."""
    if ref.type is PatchType.REPLACEMENT:
        keys = [word.strip("[]") for word in DOTTED_WORD.findall(path) if not _PICKS_ITEMS.fullmatch(word)]
        return _changed_at(data, keys, partial(_marked, sign=""), creates=False)
    if isinstance(pairs := plain(ref.labels), dict):
        return _with_labels(data, Labelling(pairs, spec_keys(path), plain(ref.target.get("create")) is True))
    return _changed_at(data, spec_keys(path), partial(_marked, sign=_VARIABLE), creates=False)


def with_image(data: Any, override: Any) -> Any:
    """The object after one item of `images`. Argo CD writes them as `name=newName:newTag`."""
    if isinstance(override, str):
        name, _, new = override.rpartition("=")
        new_name, tag = _IMAGE.findall(new)[0]
        override = {"name": name or new_name, "newName": new_name, "newTag": tag[1:]}
    if isinstance(data, list):
        return [with_image(item, override) for item in data]
    if not isinstance(data, dict) or not isinstance(override, dict):
        return data
    data = {key: with_image(value, override) for key, value in data.items()}
    name, tag = _IMAGE.findall(str(data.get("image")))[0]
    if "image" in data and (fits(str(override.get("name")), name) or override.get("name") == data["image"]):
        new_tag = override.get("digest") or override.get("newTag") or tag[1:]
        data["image"] = f"{override.get('newName') or name}:{new_tag}{override.get('tagSuffix', '')}"
    return data


def _with_labels(data: Any, labelling: Labelling) -> Any:
    def add(labels: Any) -> Any:
        return (labels if isinstance(labels, dict) else {}) | labelling.pairs

    return _changed_at(data, labelling.keys, add, labelling.creates)


def _marked(data: Any, sign: str) -> Any:
    if isinstance(data, dict):
        return {key: _marked(value, sign) for key, value in data.items()}
    return f"{data}-written" if isinstance(data, str) and sign in data else data


def _changed_at(data: Any, keys: list[str], change: Callable[[Any], Any], creates: bool) -> Any:
    if isinstance(data, list):
        return [_changed_at(item, keys, change, creates) for item in data]
    if data is None and not creates:
        return None
    if not keys:
        return change(data)
    if not isinstance(data, dict | None):
        return data
    inner = _changed_at((data or {}).get(keys[0]), keys[1:], change, creates)
    return data if inner is None else {**(data or {}), keys[0]: inner}
