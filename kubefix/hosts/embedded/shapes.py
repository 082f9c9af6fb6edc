"""Finds the objects inside a document by their shape, and the strings that may hold more."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Callable
from enum import Enum, auto
from functools import cache, partial
from typing import Any, NamedTuple

from kubefix.catalog.known import BUNDLED
from kubefix.engine.objects import NAMES, Visitor, api_of, is_object, map_objects
from kubefix.plan.search.forms import knowledge
from kubefix.plan.search.uses import is_expectation, is_table_row
from kubefix.rulebook.model import Holder
from kubefix.tree.nodes import Entry, Mapping, Node, Scalar, Sequence, entries_of, text_at

_ANSIBLE = "api_version"
_API_VERSION = re.compile(r"(?:[\w.-]+/)?[vV]\d\w*")


class Shape(Enum):
    DOCUMENT = auto()  # the document's own object, or an item of its list
    OBJECT = auto()
    NO_METADATA = auto()  # a `spec` alone, which may be a setting
    BODY_BESIDE = auto()  # the apiVersion and the kind stand beside the body
    NAMES_ONLY = auto()  # as in a lookup


class Nesting(NamedTuple):
    shape: Shape
    key: str = ""  # the nearest above
    is_item: bool = False  # of a list


@cache
def shapes() -> dict[str, Any]:
    return tomllib.loads((BUNDLED / "embedded" / "shapes.toml").read_text("utf-8"))


def fits(name: str, text: str | None) -> bool:
    return re.fullmatch(shapes()[name], text or "") is not None


@cache
def holds_no_object(key: str) -> bool:
    return any(key in knowledge()[each] for each in ("records", "texts", "data")) or fits("no-objects", key)


def is_patch_step(value_of: Callable[[str], str | None]) -> bool:
    """Whether a mapping's fields say that the object in it is a patch."""
    return any(fits("patches", f"{key}: {value_of(key)}") for key in ("action", "state"))


def map_nested(
    root: Node,
    holders: tuple[Holder, ...],
    visit: Callable[[Mapping, Nesting], Mapping | None],
    visit_string: Callable[[Scalar], Scalar] = lambda string: string,
) -> Node:
    """The tree with each object and each string replaced by what is returned for it, the inner ones first."""
    seen: set[int] = set()  # the objects of a holder, which come before it

    def walk(node: Node, key: str, is_item: bool) -> Node:
        if isinstance(node, Scalar):
            return visit_string(node) if isinstance(node.value, str) else node
        if isinstance(node, Sequence):
            return node.with_entries([item.with_value(walk(item.value, key, True)) for item in node.entries])
        if not isinstance(node, Mapping) or node.start in seen or _is_left_alone(node):
            return node
        shape = _shape(node, key)
        if shape is None:
            return inside(node)
        nesting = Nesting(shape, key, is_item)
        if shape in (Shape.BODY_BESIDE, Shape.NAMES_ONLY):
            node = inside(node) if shape is Shape.NAMES_ONLY else node
            return _beside(node, lambda whole: visit(whole, nesting))
        visited: list[int] = []

        def each(one: Mapping, _: str) -> Mapping | None:
            seen.update(visited)
            result = visit(one if fits("built-in", api_of(one)[0]) else inside(one), nesting)
            visited.append(one.start)
            return result

        result = map_objects(node, holders, each) or node
        seen.difference_update(visited)  # an alias leads to the same node again
        return result

    def inside(node: Mapping) -> Mapping:
        def is_data(key: str) -> bool:
            if key in knowledge()["texts"]:
                return node.entry("kind") is not None or not isinstance(node.get(key), Mapping)
            return holds_no_object(key) or (key == "default" and node.entry("type") is not None)

        entries = (e if is_data(e.key or "") else e.with_value(walk(e.value, e.key or "", False)) for e in node.entries)
        return node.with_entries(entries)

    return walk(root, "", False)


def map_whole_objects(root: Node, holders: tuple[Holder, ...], visit: Visitor) -> Node:
    """As `map_objects`, and also the nested objects that are certain to be ones."""
    certain = (Shape.DOCUMENT, Shape.OBJECT)
    return map_nested(root, holders, lambda node, nesting: visit(node, "") if nesting.shape in certain else node)


def _is_left_alone(node: Mapping) -> bool:
    """A test case, a row of a table, or a step that patches."""
    keys = [entry.key or "" for entry in node.entries]
    return is_patch_step(partial(text_at, node)) or any(map(is_expectation, keys)) or is_table_row(keys)


def _shape(node: Mapping, key: str) -> Shape | None:
    if is_object(node) and not key:
        return Shape.DOCUMENT
    if not _API_VERSION.fullmatch(text_at(node, "apiVersion") or text_at(node, _ANSIBLE) or "") or not node.entry(
        "kind"
    ):
        return None
    if is_object(node) and (node.entry("metadata") or node.entry("items")):
        return Shape.OBJECT
    if is_object(node) and node.entry("spec"):
        return Shape.OBJECT if fits("object", key) else Shape.NO_METADATA
    return Shape.BODY_BESIDE if _body(node) else Shape.NAMES_ONLY if node.entry(_ANSIBLE) else None


def _body(node: Mapping) -> Entry | None:
    bodies = (entry for entry in node.entries if fits("body", entry.key) and isinstance(entry.value, Mapping))
    return next((each for each in bodies if not any(e.key in NAMES for e in entries_of(each.value))), None)


def _beside(node: Mapping, visit: Callable[[Mapping], Mapping | None]) -> Mapping:
    """Visits the object that the names and the body beside them make."""
    body = _body(node)
    keys = ("apiVersion" if node.entry("apiVersion") else _ANSIBLE, "kind")
    names = [entry.with_key(name) for name, key in zip(NAMES, keys, strict=True) if (entry := node.entry(key))]
    whole = Mapping((*names, *entries_of(body.value if body else None)), node.start, node.end)
    result = visit(whole) or whole
    for name, key in zip(NAMES, keys, strict=True):
        node = node.with_field(key, result.get(name) or Scalar(None))
    if body and isinstance(body.value, Mapping):
        node = node.swapping(body, body.with_value(body.value.with_entries(result.without(*NAMES).entries)))
    return node
