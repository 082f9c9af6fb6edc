"""The verbs that move fields, and where new fields go."""

from typing import Any

from kubefix.engine.conditions import is_unset
from kubefix.engine.scope import Scope
from kubefix.rulebook.model import as_tuple
from kubefix.tree.nodes import Entry, Mapping, Node, Opaque, Scalar, Sequence, duplicate, is_text, same, text_at
from kubefix.tree.paths import (
    Items,
    Path,
    Place,
    Sampled,
    Uncertain,
    at_end,
    first,
    parse_path,
    put,
    remove,
    select,
    update,
)


def placed(argument: dict[str, Any]) -> Place:
    """A new key goes `after` or `before` the first of the named keys that is there, or else last."""

    def place(mapping: Mapping) -> int:
        keys = [entry.key for entry in mapping.entries]
        for side, offset in (("after", 1), ("before", 0)):
            for key in as_tuple(argument.get(side)):
                if key in keys:
                    return keys.index(key) + offset
        return len(keys)

    return place


def move(node: Node, scope: Scope, argument: dict[str, Any]) -> Node:
    old, new = parse_path(argument["from"]), parse_path(argument["to"])
    source = first(node, old)
    if source is None:
        return node
    if isinstance(source, Sampled):
        raise Uncertain(source.expression)
    if new[: len(old)] == old:  # into a new field of its own
        inner = new[len(old) :]
        return update(node, old, lambda entry: entry.with_value(put(Mapping(), inner, Entry(None, entry.value))))
    if isinstance(source.value, Scalar) and source.value.value is None:
        return remove(node, old)
    # The new field takes the old one's place, where they share a parent.
    shared = next((index for index, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]), len(new))
    is_sibling = shared == len(new) or first(node, new[: shared + 1]) is None
    place = placed({"after": old[shared]}) if is_sibling else at_end
    if "after" in argument or "before" in argument:
        place = placed(argument)
    if "at" in argument:
        moved = _join(node, new, source, argument["at"], place)
    elif Items() in new:
        moved = _spread(node, new, source, scope, argument)
    else:
        moved = _arrive(node, new, source, place, scope, argument)
    return remove(moved, old)


def _arrive(node: Node, path: Path, source: Entry, place: Place, scope: Scope, argument: dict[str, Any]) -> Node:
    # Inside an expression, the field would arrive only for as long as that gives its default.
    for parent in filter(None, (first(node, path[:length]) for length in range(1, len(path)))):
        if isinstance(parent.value, Opaque):
            raise Uncertain(parent.value)
    existing = first(node, path)
    if existing is None or is_unset(existing.value):
        return put(node, path, source, place)
    if isinstance(existing.value, Mapping) and isinstance(source.value, Mapping):
        for entry in reversed(source.value.entries) if place is not at_end else source.value.entries:
            node = _arrive(node, (*path, str(entry.key)), entry, place, scope, argument)
        return node
    for value in (existing.value, source.value):
        if isinstance(value, Opaque) and not same(existing.value, source.value):
            raise Uncertain(value)
    if not same(existing.value, source.value):
        scope.manual(
            f"Both {argument['from']} and its successor {argument['to']} are set, and they differ.",
            "Keep one of the two.",
            source.start,
        )
    return node


def _spread(node: Node, path: Path, source: Entry, scope: Scope, argument: dict[str, Any]) -> Node:
    """Moves a field into the first item of a list, and copies it into the others."""
    split = path.index(Items()) + 1
    arrivals: list[Entry] = []

    def arrive(item: Entry) -> Entry:
        arrivals.append(Entry(None, duplicate(source.value)) if arrivals else source)
        return item.with_value(_arrive(item.value, path[split:], arrivals[-1], at_end, scope, argument))

    moved = update(node, path[:split], arrive)
    if not arrivals:
        list_path = argument["to"].partition("[]")[0]
        scope.manual(
            f"{argument['from']} now belongs in each item of {list_path}, which is not given here.",
            "Move it there by hand.",
            source.start,
        )
    return moved


def _join(node: Node, path: Path, source: Entry, side: str, place: Place) -> Node:
    """Moves a value, or the items of a list, to the start or the end of a list."""
    existing = first(node, path)
    if isinstance(source.value, Opaque) and not isinstance(source.value.sample, Scalar):
        raise Uncertain(source.value)
    items = source.value.entries if isinstance(source.value, Sequence) else (Entry(None, source.value),)
    if existing is None or is_unset(existing.value):
        value = source.value if isinstance(source.value, Sequence) else Sequence(items)
        return put(node, path, source.with_value(value), place)
    if isinstance(existing.value, Opaque):
        raise Uncertain(existing.value)
    if not isinstance(existing.value, Sequence):
        raise TypeError("an item")
    own = existing.value.entries
    return put(node, path, Entry(None, existing.value.with_entries(items + own if side == "start" else own + items)))


def rename(node: Node, scope: Scope, names: dict[str, str]) -> Node:
    """Gives keys of a mapping new names where they stand, whatever expressions stand beside them."""
    if isinstance(node, Opaque) or is_text(node):
        raise Uncertain(node)
    if not isinstance(node, Mapping):
        return node
    for old, new in names.items():
        source, existing = node.entry(old), node.entry(new)
        if source is None:
            first(node, (old,), scope.is_lenient)  # an expression may hold it
        elif scope.is_sampled:
            scope.manual(f"{old} is now {new}, and an expression gives it.", "Rename it where the value comes from.")
        elif existing is None:
            node = node.swapping(source, source.with_key(new))
        elif same(existing.value, source.value):
            node = node.without(old)
        else:
            message = f"Both {old} and its successor {new} are set, and they differ."
            scope.manual(message, "Keep one of the two.", source.start)
    return node


def distribute(node: Node, scope: Scope, argument: dict[str, Any]) -> Node:
    """Moves each field of a mapping whose key is a `prefix` and a name into the list item of that name."""
    origin, field = parse_path(argument["from"]), parse_path(argument["to"])
    prefix, lists = argument["prefix"], [parse_path(path) for path in as_tuple(argument["among"])]
    holder = first(node, origin)
    if not holder or not isinstance(holder.value, Mapping):
        return node
    for source in holder.value.entries:
        key = str(source.key)
        if key.startswith(prefix):
            item = _item_named(node, lists, key.removeprefix(prefix))
            if item is None:
                message = f"{key} names nothing that is written out in {' or '.join(as_tuple(argument['among']))}."
                scope.manual(message, "Move it by hand, or remove it.", source.start)
            moved = _arrive(node, (*item, *field), source, at_end, scope, {**argument, "from": key})
            node = remove(moved, (*origin, key), lenient=True)
    return node


def _item_named(node: Node, lists: list[Path], name: str) -> Path | None:
    for path in lists:
        for found in select(node, path, lenient=True):
            for index, item in enumerate(found.value.entries if isinstance(found.value, Sequence) else ()):
                if text_at(item.value, "name") == name:
                    return (*path, index)
    return None
