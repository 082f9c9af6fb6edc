"""Judges a change of version by the CRD's schemas alone. The object's fields stay as they are."""

from collections.abc import Iterable
from typing import Any

from kubefix.catalog.crds import Definition, Malformed
from kubefix.catalog.schemas import Keys, Stored, differences, listed, misfits, schema_of, stored
from kubefix.engine.scope import Role, Scope
from kubefix.tree.nodes import Mapping, Node, entries_of
from kubefix.tree.paths import Uncertain

_COMPARE = "Compare `kubectl apply --dry-run=server -o yaml` of the object in both versions."
_BY_HAND = "Convert it by hand, as the project's upgrade notes say, or write a rule for it."


def fit_schema(node: Mapping, scope: Scope, sources: list[list[Definition]], old: str, new: str) -> Node:
    """The first source's CRDs decide. Any of the others may still have the old version's schema."""
    try:
        for crd in sources[0]:
            having = next((each for source in ([crd], *sources) for each in source if old in each.schemas), None)
            _judge(node, scope, crd, new, schema_of(having, old) if having else None)
            if crd.has_webhook or (having and having.has_webhook):
                scope.unsafe("It fits, but a webhook converts between the versions, and may change fields.", _COMPARE)
    except Malformed as error:
        scope.manual(f"The CRD is malformed: {error}.", "Correct the CRD, then run kubefix again.")
    return node


def _judge(node: Mapping, scope: Scope, crd: Definition, new: str, old_schema: dict[str, Any] | None) -> None:
    schema, is_patch = schema_of(crd, new), scope.role is Role.PATCH
    if schema is None:
        scope.manual(f"The CRD has no schema for {new}.", _BY_HAND)
    after = stored(node, schema, is_patch)
    if misfit := misfits(after):
        scope.manual(
            f"It does not fit {new}: {misfit}.", _BY_HAND, _position(node, scope, [*after.pruned, *after.invalid])
        )
    before = stored(node, old_schema, is_patch) if old_schema is not None else None
    for keys, (expression, inner) in after.hidden.items():
        if before is None or keys not in before.hidden or before.hidden[keys][1] != inner:
            raise Uncertain(expression)
    if before is None:
        message = f"It fits, but no CRD at hand has the schema of {scope.source}, so its defaults cannot be compared."
        scope.unsafe(message, "Pass the older CRD with --kinds too, or read the project's upgrade notes.")
    else:
        _compare(before, after, scope)
    if after.with_cel:
        scope.unsafe(f"Only a server can check the CEL rules on {listed(after.with_cel)}.", _COMPARE)
    storage = next((version.name for version in crd.versions if version.is_storage), new)
    kept = None if crd.has_webhook or storage == new else schema_of(crd, storage)
    if kept is not None and (lost := stored(node, kept, is_patch).pruned):
        scope.unsafe(f"The storage version, {storage}, drops {listed(lost)}.", _COMPARE)
    if crd.is_template:
        scope.unsafe("The CRD is a template, so a chart's values may change it.", "Pass --cluster or --kinds FILE.")


def _compare(before: Stored, after: Stored, scope: Scope) -> None:
    if before.pruned:
        scope.unsafe(f"The old version ignores {listed(before.pruned)}, and the new one does not.", _COMPARE)
    if changed := [keys for keys in differences(before.data, after.data) if keys not in before.pruned]:
        scope.unsafe(f"The default differs for {listed(changed)}.", "Write the value that you want out.")
    if formats := [keys for keys, name in after.formats.items() if before.formats.get(keys) != name]:
        scope.unsafe(f"Only a server can check the new format of {listed(formats)}.", _COMPARE)


def _position(node: Node, scope: Scope, places: Iterable[Keys]) -> int:
    """Of the first of these fields, or of what is written of the way there."""
    position = scope.position
    for key in next(iter(places)):
        entries = entries_of(node)
        entry = next((each for index, each in enumerate(entries) if key in (each.key, index)), None)
        if entry is None:
            break
        node = entry.value
        position = entry.start if scope.root.start <= entry.start <= scope.root.end else position
    return position
