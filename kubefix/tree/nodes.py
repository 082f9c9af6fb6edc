"""Mappings, sequences, scalars and opaque expressions.

Nodes are never mutated. A change builds new nodes along its path and shares the rest, so a writer
tells what changed by identity, and each changed node remembers the parsed one that it came from.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Self, TypeAlias, TypeGuard

from kubefix.tree.placeholders import has_placeholder

NOWHERE = -1
Value: TypeAlias = str | int | float | bool | None


class Scalar:
    __slots__ = ("end", "start", "value")

    def __init__(self, value: Value, start: int = NOWHERE, end: int = NOWHERE) -> None:
        self.value = value
        self.start = start
        self.end = end

    @property
    def is_placeholder(self) -> bool:
        """Whether another tool fills this in first, as with `${PORT}`."""
        return isinstance(self.value, str) and has_placeholder(self.value)


class Opaque:
    """An expression. `sample` is what it gives by default, where the syntax can tell.

    One that `is_blank` gives nothing by default, but may give anything. `guesses` lists strings that it may give.
    """

    __slots__ = ("end", "guesses", "is_blank", "sample", "start", "text")

    def __init__(self, text: str, start: int = NOWHERE, end: int = NOWHERE, sample: Node | None = None) -> None:
        self.text = text
        self.start = start
        self.end = end
        self.sample = sample
        self.is_blank = False
        self.guesses: Callable[[], list[str]] | None = None

    def with_sample(self, sample: Node) -> Opaque:
        if sample is self.sample:
            return self
        new = Opaque(self.text, self.start, self.end, sample)
        new.guesses = self.guesses
        return new


class Entry:
    """A field of a mapping, or an item of a sequence (whose key is None).

    A *spread* has the key `SPREAD` and an opaque value, which stands for any number of fields or items.
    `value_start` and `end` frame the value as written here, which for an alias is not the value's own span.
    """

    __slots__ = ("end", "key", "key_end", "origin", "start", "value", "value_start")

    def __init__(
        self,
        key: str | None,
        value: Node,
        start: int = NOWHERE,
        key_end: int = NOWHERE,
        value_start: int = NOWHERE,
        end: int = NOWHERE,
        origin: Entry | None = None,
    ) -> None:
        self.key = key
        self.value = value
        self.start = start
        self.key_end = key_end
        self.value_start = value_start
        self.end = end
        self.origin = origin

    @property
    def parsed(self) -> Entry | None:
        """The entry in the source text that this one is, or was made from."""
        return self.origin or (self if self.start != NOWHERE else None)

    def with_value(self, value: Node) -> Entry:
        return self if value is self.value else Entry(self.key, value, self.start, origin=self.parsed)

    def with_key(self, key: str | None) -> Entry:
        return self if key == self.key else Entry(key, self.value, self.start, origin=self.parsed)


SPREAD = "\0spread"


class Collection:
    __slots__ = ("copy_of", "end", "entries", "origin", "start", "styled_like")

    def __init__(self, entries: Iterable[Entry] = (), start: int = NOWHERE, end: int = NOWHERE) -> None:
        self.entries = tuple(entries)
        self.start = start
        self.end = end
        self.origin: Self | None = None
        self.copy_of: Self | None = None  # the parsed collection whose data this one repeats
        self.styled_like: Self | None = None  # the parsed collection whose layout a new one takes

    @property
    def parsed(self) -> Self | None:
        """The collection in the source text that this one is, or was made from."""
        return self.origin or (self if self.start != NOWHERE else None)

    def with_entries(self, entries: Iterable[Entry]) -> Self:
        entries = tuple(entries)
        if entries == self.entries:
            return self
        changed = type(self)(entries, self.start, self.end)
        changed.origin = self.parsed
        changed.styled_like = self.styled_like
        return changed

    def swapping(self, old: Entry, *new: Entry) -> Self:
        """This collection with `old` replaced by any number of entries."""
        index = self.entries.index(old)
        return self.with_entries((*self.entries[:index], *new, *self.entries[index + 1 :]))


class Sequence(Collection):
    __slots__ = ()


class Mapping(Collection):
    __slots__ = ()

    def entry(self, key: str) -> Entry | None:
        for entry in self.entries:
            if entry.key == key:
                return entry
        return None

    def get(self, key: str) -> Node | None:
        entry = self.entry(key)
        return entry.value if entry else None

    def with_field(self, key: str, value: Node) -> Mapping:
        entry = self.entry(key)
        if entry is None:
            return self.with_entries((*self.entries, Entry(key, value)))
        return self.swapping(entry, entry.with_value(value))

    def without(self, *keys: str) -> Mapping:
        return self.with_entries(entry for entry in self.entries if entry.key not in keys)


Node: TypeAlias = Mapping | Sequence | Scalar | Opaque


def entries_of(node: Node | None) -> tuple[Entry, ...]:
    """Empty for anything but a collection."""
    return node.entries if isinstance(node, Collection) else ()


def walk(node: Node) -> Iterator[Node]:
    """A node and all that it holds."""
    yield node
    for entry in entries_of(node):
        yield from walk(entry.value)


def is_text(node: Node | None) -> TypeGuard[Scalar]:
    """Where a mapping, a list or a number must be, any text is a placeholder."""
    return isinstance(node, Scalar) and isinstance(node.value, str) and node.value != ""


def node_at(node: Node | None, *keys: str) -> Node | None:
    for key in keys:
        node = node.get(key) if isinstance(node, Mapping) else None
    return node


def text_at(node: Node | None, *keys: str) -> str | None:
    """The string under these keys, or an expression's default there. None for anything else."""
    for key in keys:
        node = node.get(key) if isinstance(node, Mapping) else None
    if isinstance(node, Opaque):
        node = node.sample
    return node.value if isinstance(node, Scalar) and isinstance(node.value, str) else None


def build(data: Any) -> Node:
    """New nodes for plain data, which may hold nodes."""
    if isinstance(data, Mapping | Sequence | Scalar | Opaque):
        return data
    if isinstance(data, dict):
        return Mapping(Entry(key, build(value)) for key, value in data.items())
    if isinstance(data, list | tuple):
        return Sequence(Entry(None, build(item)) for item in data)
    return Scalar(data)


def plain(node: Node | None) -> Any:
    """Plain data for a node. An expression stands as its source text."""
    if isinstance(node, Mapping):
        return {entry.key: plain(entry.value) for entry in node.entries}
    if isinstance(node, Sequence):
        return [plain(entry.value) for entry in node.entries]
    if isinstance(node, Opaque):
        return node.text
    return node.value if node else None


def duplicate(node: Node) -> Node:
    """A second instance of a node: spelled alike, but with no claim on the original's place or comments."""
    if isinstance(node, Scalar):
        return Scalar(node.value, node.start, node.end)
    if isinstance(node, Opaque):
        return Opaque(node.text, node.start, node.end, node.sample)
    copy: Any = type(node)(Entry(entry.key, duplicate(entry.value)) for entry in node.entries)
    copy.copy_of = node if node.parsed is node else node.copy_of
    copy.styled_like = node.parsed or node.styled_like
    return copy  # type: ignore[no-any-return]


def same(one: Node, other: Node) -> bool:
    """Whether two nodes hold the same data, whatever the order of keys."""
    if one is other:
        return True
    if isinstance(one, Scalar):
        return (
            isinstance(other, Scalar)
            and type(one.value) is type(other.value)
            and (one.value == other.value or str(one.value) == str(other.value) == "nan")
        )
    if isinstance(one, Opaque):
        # Moving an expression re-indents it.
        return isinstance(other, Opaque) and one.text.split() == other.text.split()
    if not isinstance(other, type(one)) or len(one.entries) != len(other.entries):
        return False
    for mine, theirs in zip(one.entries, other.entries, strict=True):
        if mine.key != theirs.key:
            return isinstance(one, Mapping) and _same_by_key(one.entries, other.entries)
        if not same(mine.value, theirs.value):
            return False
    return True


def _same_by_key(one: tuple[Entry, ...], other: tuple[Entry, ...]) -> bool:
    mine, theirs = (sorted(entries, key=lambda entry: entry.key or "") for entries in (one, other))
    return all(a.key == b.key and same(a.value, b.value) for a, b in zip(mine, theirs, strict=True))
