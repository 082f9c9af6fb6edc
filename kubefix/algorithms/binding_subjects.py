"""Builds a role binding's subjects from lists of user and group names."""

import re

from kubefix.engine.scope import Scope
from kubefix.tree.nodes import Entry, Mapping, Node, Opaque, Scalar, Sequence, build, plain, text_at
from kubefix.tree.paths import Uncertain, first


def binding_subjects(node: Node, scope: Scope, users: str, groups: str, service_account: str) -> Node:
    """The lists at `users` and `groups` replace the subjects. `service_account` captures a namespace and a name."""
    assert isinstance(node, Mapping)
    wanted = [_subject("User", name, service_account) for name in _names(node, users, scope)]
    wanted += [_subject("Group", name, "") for name in _names(node, groups, scope)]
    existing = node.get("subjects")
    written = existing if isinstance(existing, Sequence) else Sequence()
    own_namespace = text_at(node, "metadata", "namespace")
    # A subject that is already written keeps its lines.
    unused = {_identity(entry.value, own_namespace): entry for entry in reversed(written.entries)}
    subjects = [unused.pop(_identity(subject, own_namespace), Entry(None, subject)) for subject in wanted]
    if unused:
        scope.note(
            f"The server ignored `subjects` beside {users} or {groups}, so those that stood only there are dropped.",
            "Add them again if they should have this role.",
            written.start,
        )
    lists = [entry for entry in node.entries if entry.key in (users, groups)]
    if existing is None:
        node = node.swapping(lists[0], Entry("subjects", Sequence(subjects)))
    return node.with_field("subjects", written.with_entries(subjects)).without(users, groups)


def _names(node: Mapping, key: str, scope: Scope) -> list[Scalar]:
    entry = first(node, (key,))
    if entry is None or plain(entry.value) is None:
        return []
    names = [item.value for item in entry.value.entries] if isinstance(entry.value, Sequence) else [entry.value]
    for name in names:
        if isinstance(name, Opaque):
            raise Uncertain(name)
        if name is entry.value or text_at(name) is None:
            scope.manual(f"{key} is not a list of names.", "Correct it.", entry.start)
    return [name for name in names if isinstance(name, Scalar)]


def _subject(kind: str, name: Scalar, service_account: str) -> Node:
    account = re.fullmatch(service_account, str(name.value)) if service_account else None
    if account:
        return build({"kind": "ServiceAccount", "name": account[2], "namespace": account[1]})
    return build({"kind": kind, "name": name})


def _identity(subject: Node, own_namespace: str | None) -> tuple[str | None, ...]:
    kind = (text_at(subject, "kind") or "").removeprefix("System")
    namespace = text_at(subject, "namespace") or own_namespace if kind == "ServiceAccount" else None
    return kind, text_at(subject, "name"), namespace
