"""Adds rules to a role's list of rules."""

from collections.abc import Iterator

from kubefix.catalog.apis import parse_release
from kubefix.engine.scope import Scope
from kubefix.tree.nodes import Entry, Mapping, Node, Sequence, build, duplicate, plain, text_at

_ANY = "*"


def extend_grants(
    node: Node, scope: Scope, group: str, moved: dict[str, list[str]], same_until: dict[str, str] | None = None
) -> Node:
    """What a role may do to resources in `group`, it may also do in the group that they `moved` to.

    `same_until` has the resources that both groups served as the same objects, with the release that ended it.
    """
    if not isinstance(node, Sequence):
        return node
    written = [entry.value for entry in node.entries if isinstance(entry.value, Mapping)]
    rules, entries = list(written), []
    for entry in node.entries:
        entries.append(entry)
        rule = entry.value
        if not isinstance(rule, Mapping) or group not in _words(rule, "apiGroups"):
            continue
        for home, names in moved.items():
            lacking = [name for name in _moved(rule, names) if not _is_granted(rules, rule, home, name)]
            if not lacking:
                continue
            rules.append(_twin(rule, home, lacking))
            entries.append(Entry(None, rules[-1]))
            scope._replace(position=scope.position_of(rule)).found(scope.rule.summary)
            message = f"A grant on {group} does not cover {', '.join(lacking)} in {home}."
            gains = (
                [_gain(scope, written, rule, home, name, names, same_until) for name in lacking] if same_until else []
            )
            if not same_until or any(gains):
                causes = " ".join(dict.fromkeys(filter(None, gains)))
                scope.unsafe(f"{message} {causes}", "Check that the role's users need the added rule.", entry.start)
    return node.with_entries(entries)


def _gain(
    scope: Scope, rules: list[Mapping], rule: Mapping, home: str, name: str, known: list[str], until: dict[str, str]
) -> str:
    """Why the added rule may give access that the role's subjects never had."""
    end, today = parse_release(until.get(name.partition("/")[0], "")), scope.router.catalog.current
    if _ANY in _words(rule, "resources"):
        return "A wildcard does not tell which resources it was meant for."
    if end is None or name not in known:
        return f"The old group did not serve {name}."
    if today and today >= end:
        return f"The grant has had no effect since Kubernetes {end}, and the cluster runs {today}."
    if any(_covers(other, home, name) for other in rules):
        return "The role grants less there, which may be on purpose."
    return ""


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


def _covers(rule: Mapping, group: str, resource: str) -> bool:
    return bool({group, _ANY} & set(_words(rule, "apiGroups")) and {resource, _ANY} & set(_words(rule, "resources")))


def _is_granted(rules: list[Mapping], wanted: Mapping, group: str, resource: str) -> bool:
    alike = (rule for rule in rules if _words(rule, "resourceNames") in ([], _words(wanted, "resourceNames")))
    verbs = {verb for rule in alike if _covers(rule, group, resource) for verb in _words(rule, "verbs")}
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
