"""Decides whether a group changes, and words the findings of its members."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from kubefix.engine.engine import Engine, Migration
from kubefix.findings import OVERLAYS, Remark, Safety
from kubefix.hosts.kustomize.edits import Edits
from kubefix.hosts.kustomize.groups import PatchGroup
from kubefix.hosts.kustomize.lookup import shown
from kubefix.hosts.kustomize.model import Origin, PatchRef
from kubefix.plan.causes import cannot_edit, with_cause
from kubefix.plan.documents import written
from kubefix.plan.embedded import outside
from kubefix.plan.guards import Objection
from kubefix.syntax.document import Unwritable
from kubefix.tree.dump import to_yaml
from kubefix.tree.nodes import Mapping, Sequence, build, entries_of, plain, text_at

_TOGETHER = "Change these files together."
_NEW_PATCH = "A new patch keeps fields that the base gains out of this build, which never had them."


@dataclass
class Decisions:
    """For all the groups of a tree."""

    engine: Engine
    given: Container[Path]  # the files that may change
    edits: Edits = field(default_factory=Edits)
    objects: dict[tuple[Origin, int], Migration] = field(default_factory=dict)  # by where the object starts
    remarks: dict[Origin, dict[Remark, None]] = field(default_factory=lambda: defaultdict(dict))

    def decide(self, group: PatchGroup) -> None:
        for (owner, kind, name), nulls in group.new_patches.items():
            version = next(
                text_at(m.node, "apiVersion") for m in group.migrations.values() if text_at(m.node, "kind") == kind
            )
            patch = to_yaml({"apiVersion": version, "kind": kind, "metadata": {"name": name}, **plain(nulls)})
            root = group.edits.swaps.get(owner.root) or self.edits.swaps.get(owner.root, owner.root)
            assert isinstance(root, Mapping)
            own = root.get("patches")
            items = (*entries_of(own), *entries_of(build([{"target": {"kind": kind, "name": name}, "patch": patch}])))
            patches = (own if isinstance(own, Sequence) else Sequence()).with_entries(items)
            group.edits.replace(owner.origin, {owner.root: root.with_field("patches", patches)})
        hold = self._objection(group)
        if hold is None:
            self.edits.add(group.edits)
            for owner, kind, name in group.new_patches:
                self.say(owner.origin, Remark(OVERLAYS, Safety.SAFE, _NEW_PATCH, fixed=True, subject=f"{kind}/{name}"))
        for resource, migration in group.migrations.items():
            if hold and not migration.is_left:
                migration = Migration(resource.node, _held(migration.remarks, hold))
            self.objects[resource.origin, resource.node.start] = migration
        for ref, remarks in group.refs.items():
            self.say_of(ref, *(_held(remarks, hold) if hold else remarks))
        for ref, remark in group.warnings:
            self.say_of(ref, remark)

    def say_of(self, ref: PatchRef, *remarks: Remark) -> None:
        for remark in remarks:
            self.say(ref.origin, replace(remark, position=ref.target.start))

    def say(self, origin: Origin, remark: Remark) -> None:
        if origin.outer and origin.string:
            remark = outside(remark, origin.document, origin.string, origin.outer.document.text)
        self.remarks[origin.outer or origin][remark] = None

    def not_given(self, origins: Iterable[Origin]) -> str:
        paths = sorted({shown(each.path) for each in origins if each.path not in self.given})
        return f"These files must change too, and are not among the given paths: {', '.join(paths)}." if paths else ""

    def _objection(self, group: PatchGroup) -> Objection | None:
        for left in (remark for each in group.migrations.values() for remark in each.remarks if remark.is_left):
            cause = f"It changes only together with {left.subject}, which is left."
            return Objection(cause, left.next_step or "See to that first.", left.safety)
        for risk in (risk for risk in group.risks if not self.engine.accepts(risk)):
            return Objection(risk.message, risk.next_step or "See to that first.", risk.safety)
        if group.refs and not self.engine.router.is_on(OVERLAYS):
            return Objection(f"Patches refer to it, and the rule {OVERLAYS} is off.", _TOGETHER)
        if obstacle := group.obstacle or self.not_given(group.edits.origins):
            return Objection(obstacle, _TOGETHER)
        try:
            for origin in group.edits.origins:
                written(origin.document, group.edits.root(origin))
        except Unwritable as error:
            return Objection(cannot_edit(error), _TOGETHER)
        return None


def _held(remarks: Iterable[Remark], hold: Objection) -> tuple[Remark, ...]:
    """An unsafe fix names its own risk already."""
    fixes = (
        replace(each, message=each.message.replace(f" {hold.cause}", ""), fixed=False) for each in remarks if each.fixed
    )
    return tuple(with_cause(fix, hold.cause, hold.safety, hold.next_step) for fix in fixes)
