"""The verbs that move and remove fields."""

from kubefix.engine.conditions import is_unset
from kubefix.engine.scope import Scope
from kubefix.rulebook.steps import Distribute, DropFields, MoveField, RenameKeys
from kubefix.tree.nodes import (
    Entry,
    Mapping,
    Node,
    Opaque,
    Scalar,
    Sequence,
    duplicate,
    entries_of,
    is_text,
    same,
    text_at,
)
from kubefix.tree.paths import Items, Path, Placement, Sampled, Uncertain, first, path_text, put, remove, update


def drop(node: Node, scope: Scope, verb: DropFields) -> Node:
    for path in verb.paths:
        node = remove(node, path, scope.skips_expressions)
    return node


def move(node: Node, scope: Scope, verb: MoveField) -> Node:
    old, new = verb.source, verb.to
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
    place = Placement(after=(old[shared],) if is_sibling else ())
    if verb.after or verb.before:
        place = Placement(verb.after, verb.before)
    if verb.at:
        moved = _join(node, new, source, verb.at, place)
    elif Items() in new:
        moved = _spread(node, source, scope, verb)
    else:
        moved = _arrive(node, new, source, place, scope, verb)
    return remove(moved, old)


def _arrive(node: Node, path: Path, source: Entry, place: Placement, scope: Scope, verb: MoveField) -> Node:
    # Inside an expression, the field would arrive only for as long as that gives its default.
    for parent in filter(None, (first(node, path[:length]) for length in range(1, len(path)))):
        if isinstance(parent.value, Opaque):
            raise Uncertain(parent.value)
    existing = first(node, path)
    if existing is None or is_unset(existing.value):
        return put(node, path, source, place)
    if isinstance(existing.value, Mapping) and isinstance(source.value, Mapping):
        for entry in reversed(source.value.entries) if any(place) else source.value.entries:
            node = _arrive(node, (*path, str(entry.key)), entry, place, scope, verb)
        return node
    for value in (existing.value, source.value):
        if isinstance(value, Opaque) and not same(existing.value, source.value):
            raise Uncertain(value)
    if not same(existing.value, source.value):
        _refuse_both(path_text(verb.source), path_text(verb.to), source, scope)
    return node


def _refuse_both(old: str, new: str, source: Entry, scope: Scope) -> None:
    scope.manual(f"Both {old} and its successor {new} are set, and they differ.", "Keep one of the two.", source.start)


def _spread(node: Node, source: Entry, scope: Scope, verb: MoveField) -> Node:
    """Moves a field into the first item of a list, and copies it into the others."""
    split = verb.to.index(Items()) + 1
    arrivals: list[Entry] = []

    def arrive(item: Entry) -> Entry:
        arrivals.append(Entry(None, duplicate(source.value)) if arrivals else source)
        return item.with_value(_arrive(item.value, verb.to[split:], arrivals[-1], Placement(), scope, verb))

    moved = update(node, verb.to[:split], arrive)
    if not arrivals:
        old, items = path_text(verb.source), path_text(verb.to[: split - 1])
        message = f"{old} now belongs in each item of {items}, which is not given here."
        scope.manual(message, "Move it there by hand.", source.start)
    return moved


def _join(node: Node, path: Path, source: Entry, side: str, place: Placement) -> Node:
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


def rename(node: Node, scope: Scope, verb: RenameKeys) -> Node:
    """Gives keys of a mapping new names where they stand, whatever expressions stand beside them."""
    if isinstance(node, Opaque) or is_text(node):
        raise Uncertain(node)
    if not isinstance(node, Mapping):
        return node
    for old, new in verb.names.items():
        source, existing = node.entry(old), node.entry(new)
        if source is None:
            first(node, (old,), scope.skips_expressions)  # an expression may hold it
        elif scope.expression:
            scope.manual(f"{old} is now {new}, and an expression gives it.", "Rename it where the value comes from.")
        elif existing is None:
            node = node.swapping(source, source.with_key(new))
        elif same(existing.value, source.value):
            node = node.without(old)
        else:
            _refuse_both(old, new, source, scope)
    return node


def distribute(node: Node, scope: Scope, verb: Distribute) -> Node:
    """Moves each field of a mapping whose key is a `prefix` and a name into the list item of that name."""
    holder = first(node, verb.source)
    for source in entries_of(holder.value if holder else None):
        if (key := source.key) and key.startswith(verb.prefix):
            item = _item_named(node, verb.among, key.removeprefix(verb.prefix))
            if item is None:
                message = f"{key} names nothing that is written out in {' or '.join(map(path_text, verb.among))}."
                scope.manual(message, "Move it by hand, or remove it.", source.start)
            moved = _arrive(node, (*item, *verb.to), source, Placement(), scope, MoveField((key,), verb.to))
            node = remove(moved, (*verb.source, key), lenient=True)
    return node


def _item_named(node: Node, lists: tuple[Path, ...], name: str) -> Path | None:
    for path in lists:
        found = first(node, path, lenient=True)
        for index, item in enumerate(entries_of(found.value if found else None)):
            if item.key is None and text_at(item.value, "name") == name:
                return (*path, index)
    return None
