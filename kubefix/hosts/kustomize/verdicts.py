"""Decides whether a family changes, and words the findings of its members."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from kubefix.engine.engine import Engine, Migration
from kubefix.findings import OVERLAYS, Remark, Safety
from kubefix.hosts.kustomize.changes import Changes
from kubefix.hosts.kustomize.families import Family, Follower
from kubefix.hosts.kustomize.model import Aim, Site
from kubefix.plan.causes import cannot_edit, with_cause
from kubefix.plan.documents import withhold
from kubefix.plan.embedded import outside
from kubefix.syntax.document import Unwritable

_THAT_FIRST = "See to that first."


class _Hold(NamedTuple):
    """Why a family stays as it is."""

    cause: str
    next_step: str = "Change these files together."
    safety: Safety = Safety.MANUAL

    def worded(self, remarks: Iterable[Remark]) -> list[Remark]:
        before = list(remarks)
        after = withhold(before, self.cause, self.next_step)
        return [remark if remark in before else replace(remark, safety=self.safety) for remark in after]


@dataclass
class Verdicts:
    """For all the families of a tree."""

    changes: Changes = field(default_factory=Changes)
    objects: dict[tuple[Site, int], Migration] = field(default_factory=dict)  # by where the object starts
    remarks: dict[Site, list[Remark]] = field(default_factory=lambda: defaultdict(list))

    def decide(self, engine: Engine, family: Family, changes: Changes) -> None:
        refused = next((risk for risk in _risks(family.followers) if not engine.accepts(risk)), None)
        hold = _hold(engine, family, changes, refused)
        if hold is None:
            self.changes.add(changes)
        for node, (resource, migration) in family.migrations.items():
            if hold and not migration.is_left:
                migration = Migration(resource.node, tuple(hold.worded(migration.remarks)))
            self.objects[resource.site, node.start] = migration
        for follower in family.followers:
            remarks = _remarks(follower, names_risks=not refused)
            for remark in hold.worded(remarks) if hold else remarks:
                self._say_of(follower.aim, remark)
        if hold is None:
            for kustomization, kind, name in family.new_patches:
                message = "A new patch keeps fields that the base gains out of this build, which never had them."
                self.say(
                    kustomization.site, Remark(OVERLAYS, Safety.SAFE, message, fixed=True, subject=f"{kind}/{name}")
                )
        for aim, remark in family.warnings:
            self._say_of(aim, remark)

    def _say_of(self, aim: Aim, remark: Remark) -> None:
        self.say(aim.selector_site, replace(remark, position=aim.selector.start))

    def say(self, site: Site, remark: Remark) -> None:
        if site.outer and site.string:
            remark = outside(remark, site.document, site.string, site.outer.document.text)
            site = site.outer
        if remark not in self.remarks[site]:
            self.remarks[site].append(remark)


def _hold(engine: Engine, family: Family, changes: Changes, refused: Remark | None) -> _Hold | None:
    """`refused` is a risk that the options do not allow."""
    own = (remark for _, migration in family.migrations.values() for remark in migration.remarks)
    if left := next((remark for remark in own if remark.is_left), None):
        cause = f"It changes only together with {left.subject or 'what aims at it'}, which is left."
        return _Hold(cause, left.next_step or _THAT_FIRST, left.safety)
    if refused:
        return _Hold(refused.message, refused.next_step or _THAT_FIRST, refused.safety)
    if family.followers and not engine.router.is_on(OVERLAYS):
        return _Hold(f"Patches aim at it, and the rule {OVERLAYS} is off.")
    if family.obstacle:
        return _Hold(family.obstacle)
    try:
        changes.verify()
    except Unwritable as error:
        return _Hold(cannot_edit(error))
    return None


def _risks(followers: list[Follower]) -> list[Remark]:
    return [remark for follower in followers for remark in follower.remarks if remark.safety is Safety.UNSAFE]


def _remarks(follower: Follower, names_risks: bool) -> list[Remark]:
    """Its fix and its notes. A refused risk is named as the cause of the hold instead."""
    if not follower.remarks:
        return []
    headline, *rest = follower.remarks
    for remark in rest:
        if names_risks and remark.safety is Safety.UNSAFE:
            headline = with_cause(headline, remark.message, Safety.UNSAFE, remark.next_step)
    return [replace(headline, fixed=True), *(remark for remark in rest if remark.safety is Safety.NOTE)]
