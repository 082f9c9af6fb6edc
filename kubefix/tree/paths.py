"""Field paths such as `spec.rules[].http`, and reading and changing a tree through them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from typing import NamedTuple, TypeAlias

from kubefix.tree.nodes import SPREAD, Collection, Entry, Mapping, Node, Opaque, Scalar, Sequence, is_text


@dataclass(frozen=True)
class Glob:
    """Every key that matches, whatever its letter case."""

    pattern: str


@dataclass(frozen=True)
class Items:
    """Every item of a sequence."""


Segment: TypeAlias = str | int | Glob | Items
Path: TypeAlias = tuple[Segment, ...]
_SEGMENT = re.compile(r'(?:^|\.)(?:"([^"]*)"|([^.\[\]"\s]+))|\[(\d*)\]')


class Uncertain(Exception):
    """The answer depends on an expression. `test` is what was asked of its value, if anything."""

    def __init__(self, node: Node, test: object = None) -> None:
        self.node = node
        self.test = test


class Sampled(Entry):
    """An entry of an expression's sample. Its own offsets belong to another text, so it takes the expression's."""

    __slots__ = ("expression",)

    def __init__(self, entry: Entry, expression: Opaque) -> None:
        super().__init__(entry.key, entry.value, expression.start)
        self.expression = expression


@cache
def parse_path(text: str) -> Path:
    """`.` is the node itself. A key that holds dots goes in double quotes."""
    segments: list[Segment] = []
    position = 0
    while text != "." and (position < len(text) or not text):
        match = _SEGMENT.match(text, position)
        if match is None:
            raise ValueError(f"{text!r} is not a field path: write it like spec.rules[].host")
        quoted, bare, index = match.groups()
        if index is not None:
            segments.append(int(index) if index else Items())
        else:
            key = bare or quoted
            segments.append(Glob(key.lower()) if "*" in key else key)
        position = match.end()
    return tuple(segments)


def path_text(path: Path) -> str:
    """A path as a rule file writes it."""
    keys = (segment.pattern if isinstance(segment, Glob) else segment for segment in path)
    parts = (
        "[]" if key == Items() else f"[{key}]" if isinstance(key, int) else f".{_quoted(str(key))}" for key in keys
    )
    return "".join(parts).removeprefix(".") or "."


def _quoted(key: str) -> str:
    return f'"{key}"' if re.search(r"[.\[\]\s]", key) else key


def _reached(node: Collection, segment: Segment) -> list[Entry]:
    """The entries that a segment names, and the spreads that may hold more."""
    entries = node.entries
    if isinstance(node, Sequence):
        if isinstance(segment, int):
            return list(entries[segment : segment + 1])
        return list(entries) if isinstance(segment, Items) else []
    if isinstance(segment, Glob):
        return [e for e in entries if e.key == SPREAD or fnmatchcase(str(e.key).lower(), segment.pattern)]
    reached: list[Entry] = []
    for entry in entries:
        if entry.key == segment:
            reached = [entry]  # it overrides the spreads before it
        elif entry.key == SPREAD:
            reached.append(entry)
    return reached


def is_passed_over(segment: Segment, value: Node) -> bool:
    """A wildcard on the way to deeper fields also meets fields that rightly hold text."""
    return isinstance(segment, Glob) and isinstance(value, Scalar) and not value.is_placeholder


def select(node: Node, path: Path, lenient: bool = False) -> Iterator[Entry]:
    """The entries at a path. An expression in the way raises `Uncertain`, unless `lenient`."""
    if not path:
        yield Entry(None, node, node.start)
    elif isinstance(node, Opaque):
        if node.sample is not None:
            yield from (Sampled(entry, node) for entry in select(node.sample, path, lenient))
        elif not lenient:
            raise Uncertain(node)
    elif isinstance(node, Scalar):
        if is_text(node) and not lenient:
            raise Uncertain(node)
    else:
        for entry in _reached(node, path[0]):
            if entry.key == SPREAD:
                yield from select(entry.value, path, lenient)
            elif len(path) == 1:
                yield entry
            elif not is_passed_over(path[0], entry.value):
                yield from select(entry.value, path[1:], lenient)


def first(node: Node, path: Path, lenient: bool = False) -> Entry | None:
    # Most paths are plain keys through plain mappings, and this is the engine's hottest spot.
    entry, here = None, node
    for key in path:
        if type(here) is not Mapping or type(key) is not str:
            return next(select(node, path, lenient), None)
        entry = None
        for each in here.entries:
            if each.key == SPREAD:
                return next(select(node, path, lenient), None)
            if each.key == key:
                entry = each
        if entry is None:
            return None
        here = entry.value
    return entry or Entry(None, node, node.start)


def update(node: Node, path: Path, change: Callable[[Entry], Entry | None], lenient: bool = False) -> Node:
    """A tree with `change` applied to each entry at the path. None removes the entry."""
    if not path:
        changed = change(Entry(None, node, node.start))
        return changed.value if changed else node
    if isinstance(node, Opaque) and node.sample is not None:
        return node.with_sample(update(node.sample, path, change, lenient))
    if isinstance(node, Opaque | Scalar):
        first(node, path, lenient)
        return node
    replaced: dict[Entry, Entry | None] = {}
    for entry in _reached(node, path[0]):
        if entry.key == SPREAD:
            replaced[entry] = entry.with_value(update(entry.value, path, change, lenient))
        elif len(path) == 1:
            replaced[entry] = change(entry)
        elif not is_passed_over(path[0], entry.value):
            replaced[entry] = entry.with_value(update(entry.value, path[1:], change, lenient))
    if all(new is old for old, new in replaced.items()):
        return node
    return node.with_entries([kept for entry in node.entries if (kept := replaced.get(entry, entry))])


def remove(node: Node, path: Path, lenient: bool = False) -> Node:
    """A tree without the entries at a path, nor the fields that only held them."""
    changed = update(node, path, lambda _: None, lenient)
    for length in range(len(path) - 1, 0, -1):
        if changed is node or not isinstance(path[length - 1], str):
            break
        held = {entry.start for entry in select(node, path[:length], True) if not _is_bare(entry.value)}
        changed = update(changed, path[:length], _unless_emptied(held), True)
    return changed


def _is_bare(node: Node) -> bool:
    return isinstance(node, Mapping) and not node.entries


def _unless_emptied(held: set[int]) -> Callable[[Entry], Entry | None]:
    return lambda entry: None if _is_bare(entry.value) and entry.start in held else entry


class Placement(NamedTuple):
    """A new key goes `after` or `before` the first of these keys that is there, or else last."""

    after: Path = ()
    before: Path = ()

    def index_in(self, node: Collection) -> int:
        keys: list[object] = [entry.key for entry in node.entries]
        sides = ((key, offset) for side, offset in ((self.after, 1), (self.before, 0)) for key in side)
        return next((keys.index(key) + offset for key, offset in sides if key in keys), len(keys))


def put(node: Node, path: Path, entry: Entry, place: Placement = Placement()) -> Node:  # noqa: B008
    """A tree with `entry` at a path of keys and indexes, whose parents are created.

    `place` says where the first new key goes. Raises `TypeError` where the path meets the wrong kind of node.
    """
    if isinstance(node, Opaque) and node.sample is not None:
        return node.with_sample(put(node.sample, path, entry, place))
    if isinstance(node, Opaque) or is_text(node):
        raise Uncertain(node)
    step, rest = path[0], path[1:]
    key = step if isinstance(step, str) else None
    container = Sequence if key is None else Mapping
    if isinstance(node, Scalar) and node.value is None:
        node = container()
    if not isinstance(node, container):
        raise TypeError(step)
    if first(node, (step,)) is None:
        if node.entries and all(each.key == SPREAD for each in node.entries):  # its fields all come from there
            last = node.entries[-1]
            return node.swapping(last, last.with_value(put(last.value, path, entry, place)))
        new = Entry(key, put(Scalar(None), rest, entry)) if rest else entry.with_key(key)
        index = place.index_in(node)
        return node.with_entries((*node.entries[:index], new, *node.entries[index:]))
    if rest:
        return update(node, (step,), lambda old: old.with_value(put(old.value, rest, entry, place)))
    return update(node, (step,), lambda old: entry.with_key(key) if entry.parsed else _overwritten(old, entry.value))


def _overwritten(entry: Entry, value: Node) -> Entry:
    """An expression with a sample stays, and its syntax decides how to make it give the new value."""
    old = entry.value
    return entry.with_value(old.with_sample(value) if isinstance(old, Opaque) and old.sample is not None else value)
