"""Adds rules to a role's list of rules."""

from collections.abc import Iterator

from kubefix.engine.scope import Scope
from kubefix.tree.nodes import Entry, Mapping, Node, Sequence, build, duplicate, plain, text_at

_ANY = "*"


def extend_grants(node: Node, scope: Scope, group: str, moved: dict[str, list[str]]) -> Node:
    """What a role may do to resources in `group`, it may also do in the group that they `moved` to."""
    if not isinstance(node, Sequence):
        return node
    rules = [entry.value for entry in node.entries if isinstance(entry.value, Mapping)]
    entries = []
    for entry in node.entries:
        entries.append(entry)
        rule = entry.value
        if not isinstance(rule, Mapping) or group not in _words(rule, "apiGroups"):
            continue
        for home, names in moved.items():
            lacking = [name for name in _moved(rule, names) if not _is_granted(rules, rule, home, name)]
            if lacking:
                rules.append(_twin(rule, home, lacking))
                entries.append(Entry(None, rules[-1]))
                scope.unsafe(
                    f"A grant on {group} does not cover {', '.join(lacking)} in {home}.",
                    "Check that the role's users need the added rule.",
                    entry.start,
                )
    return node.with_entries(entries)


def _words(rule: Mapping, key: str) -> list[str]:
    items = rule.get(key)
    entries = items.entries if isinstance(items, Sequence) else ()
    return [str(plain(entry.value)) if (word := text_at(entry.value)) is None else word for entry in entries]


def _moved(rule: Mapping, names: list[str]) -> Iterator[str]:
    """A wildcard is spelled out, since the new group holds other resources too."""
    resources = _words(rule, "resources")
    if _ANY in resources:
        yield from names
    else:
        bases = {name.partition("/")[0] for name in names}
        yield from dict.fromkeys(resource for resource in resources if resource.partition("/")[0] in bases)


def _is_granted(rules: list[Mapping], wanted: Mapping, group: str, resource: str) -> bool:
    verbs: set[str] = set()
    for rule in rules:
        names = _words(rule, "resourceNames")
        if (
            {group, _ANY} & set(_words(rule, "apiGroups"))
            and {resource, _ANY} & set(_words(rule, "resources"))
            and (not names or names == _words(wanted, "resourceNames"))
        ):
            verbs.update(_words(rule, "verbs"))
    return _ANY in verbs or verbs >= set(_words(wanted, "verbs"))


def _twin(rule: Mapping, group: str, resources: list[str]) -> Mapping:
    """The same rule for other resources, spelled like the original."""
    entries = []
    for entry in rule.entries:
        value = duplicate(entry.value)
        if entry.key in ("apiGroups", "resources") and isinstance(value, Sequence):
            spelled = {text_at(item.value): item for item in value.entries}
            names = [group] if entry.key == "apiGroups" else resources
            value = Sequence(spelled.get(name) or Entry(None, build(name)) for name in names)
            value.styled_like = entry.value.parsed if isinstance(entry.value, Sequence) else None
        if entry.key != "nonResourceURLs":
            entries.append(Entry(entry.key, value))
    twin = Mapping(entries)
    twin.styled_like = rule.parsed
    return twin
