"""Runs the `fields` pack on the values that charts copy into a pod: images, node selectors and tolerations."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from kubefix.engine.engine import Context, Engine
from kubefix.engine.objects import is_object
from kubefix.engine.scope import Role
from kubefix.findings import Remark, Safety
from kubefix.plan.causes import with_cause
from kubefix.plan.search.switches import conventions
from kubefix.tree.nodes import Entry, Mapping, Node, Scalar, Sequence, build, plain, text_at
from kubefix.tree.paths import first

_WORKLOAD, _POD_SPEC = ("apps/v1", "Deployment"), ("spec", "template", "spec")
_MERGED = "Helm merges this map with the chart's default or a release's values, which may keep the old key."


def pod_rules(engine: Engine) -> frozenset[str]:
    """A team's own rules may ask for fields that no chart would read."""
    return frozenset(
        rule.id for rule in engine.router.field_rules(*_WORKLOAD) if rule.opt_in and rule.project == "fields"
    )


@dataclass
class PodFields:
    engine: Engine
    ignored: frozenset[str]
    neighbours: Callable[[], Iterable[str]]  # the texts of the values that Helm may merge with these
    caveat: str = ""  # makes each fix unsafe
    remarks: list[Remark] = field(default_factory=list)

    def edited(self, node: Node, path: str = "") -> Node:
        if isinstance(node, Sequence):
            return node.with_entries([item.with_value(self.edited(item.value, path)) for item in node.entries])
        if not isinstance(node, Mapping) or is_object(node):
            return node
        name = text_at(node, "name") if len(node.entries) < 4 else None  # as in Argo CD's `parameters`
        paths = ((e, name if name and e.key == "value" else f"{path}.{e.key}".lstrip(".")) for e in node.entries)
        return node.with_entries([entry.with_value(self._value(entry, at, node)) for entry, at in paths])

    def _value(self, entry: Entry, path: str, parent: Mapping) -> Node:
        if entry.key in conventions()["pod-fields"] and not isinstance(entry.value, Scalar):
            return self._pod_field(entry, path)
        if isinstance(entry.value, Scalar) and re.fullmatch(conventions()["maybe-image"], path):
            return self._image(entry, path, parent.entry("tag") is not None)
        return self.edited(entry.value, path)

    def _pod_field(self, entry: Entry, path: str) -> Node:
        key, value = str(entry.key), entry.value
        new, remarks = self._migrated({key: value}, (key,))
        doubt = ""
        if key in conventions()["merged"] and new is not value and isinstance(old := plain(value), dict):
            harmless, gone = conventions()["merged"][key], old.keys() - plain(new).keys()
            if any(old[each] is None for each in gone):
                return value  # this takes the chart's own key out
            keys = "|".join(map(re.escape, gone))
            other = re.compile(rf"""(?:{keys})["']?: *+(?!["']?{harmless}\b)""")
            if any(old[each] != harmless for each in gone) or any(map(other.search, self.neighbours())):
                doubt = _MERGED
        return new if self._accepts(remarks, entry, path, doubt) else value

    def _image(self, entry: Entry, path: str, has_tag: bool) -> Node:
        old = text_at(entry.value) or ""
        ending = "" if "/" in old else "/"  # a registry alone
        new, remarks = self._migrated({"containers": [{"image": old + ending}]}, ("containers", 0, "image"))
        is_certain = has_tag or re.fullmatch(conventions()["image"], path)
        is_taken = self._accepts(remarks, entry, path, "" if is_certain else "It may not name an image that is run.")
        return Scalar(text) if is_taken and (text := str(text_at(new)).removesuffix(ending)) != old else entry.value

    def _migrated(self, spec: dict[str, object], path: tuple[str | int, ...]) -> tuple[Node, tuple[Remark, ...]]:
        workload = build({"apiVersion": _WORKLOAD[0], "kind": _WORKLOAD[1], "spec": {"template": {"spec": spec}}})
        assert isinstance(workload, Mapping)
        context = Context(Role.PATCH, self.ignored, converts=False, field_rules=pod_rules(self.engine))
        migration = self.engine.migrate(workload, context)
        entry = first(migration.node, (*_POD_SPEC, *path), lenient=True)
        return entry.value if entry else Scalar(None), migration.remarks

    def _accepts(self, remarks: Iterable[Remark], entry: Entry, path: str, doubt: str) -> bool:
        """Keeps the remarks, and tells whether their fixes are made."""
        remarks = [replace(remark, position=entry.start, subject=path) for remark in remarks]
        if cause := doubt or self.caveat:
            step = "Compare what `helm template` gives before and after."
            remarks = [with_cause(each, cause, Safety.UNSAFE, step) if each.fixed else each for each in remarks]
        is_taken = all(self.engine.accepts(each) for each in remarks if each.fixed and each.safety is Safety.UNSAFE)
        self.remarks += (
            remarks if is_taken else (replace(r, fixed=False) for r in remarks if r.safety is not Safety.NOTE)
        )
        return is_taken
