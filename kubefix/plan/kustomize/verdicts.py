"""Decides whether a family changes, and words the findings of its members."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field, replace

from kubefix.engine.engine import Engine, Migration
from kubefix.findings import OVERLAYS, Remark, Safety
from kubefix.plan.documents import withhold
from kubefix.plan.embedded import outside
from kubefix.plan.kustomize.changes import Changes
from kubefix.plan.kustomize.families import Family
from kubefix.plan.kustomize.model import Site
from kubefix.syntax.document import Unwritable


@dataclass
class Verdicts:
    """For all the families of a tree."""

    changes: Changes = field(default_factory=Changes)
    objects: dict[tuple[Site, int], Migration] = field(default_factory=dict)  # by where the object starts
    remarks: dict[Site, list[Remark]] = field(default_factory=lambda: defaultdict(list))

    def decide(self, engine: Engine, family: Family, changes: Changes) -> None:
        own = [remark for _, migration in family.migrations.values() for remark in migration.remarks]
        left = next((remark for remark in own if remark.is_left), None)
        risks = [
            remark for follower in family.followers for remark in follower.remarks if remark.safety is Safety.UNSAFE
        ]
        refused = next((risk for risk in risks if not engine.settings.allows_unsafe(risk.rule)), None)
        if not engine.router.is_on(OVERLAYS) and family.followers:
            family.obstacle = f"Patches aim at it, and the rule {OVERLAYS} is off."
        if not (left or refused or family.obstacle):
            try:
                changes.verify()
                self.changes.add(changes)
            except Unwritable as error:
                family.obstacle = f"kubefix could not edit this safely: {error}."

        def worded(remarks: list[Remark]) -> list[Remark]:
            if cause := left or refused:
                waits = f"It changes only together with {cause.subject or 'what aims at it'}, which is left."
                held = withhold(remarks, waits if left else cause.message, cause.next_step or "See to that first.")
                return [replace(new, safety=cause.safety) if new not in remarks else new for new in held]
            return withhold(remarks, family.obstacle, "Change these files together.") if family.obstacle else remarks

        for node, (resource, migration) in family.migrations.items():
            is_held = (left or refused or family.obstacle) and not migration.is_left
            self.objects[resource.site, node.start] = (
                Migration(resource.node, tuple(worded(list(migration.remarks)))) if is_held else migration
            )
        for follower in (follower for follower in family.followers if follower.remarks):
            headline, *rest = follower.remarks
            for risk in (remark for remark in rest if remark.safety is Safety.UNSAFE and not refused):
                headline = replace(
                    headline,
                    safety=Safety.UNSAFE,
                    message=f"{headline.message} {risk.message}",
                    next_step=risk.next_step,
                )
            notes = [remark for remark in rest if remark.safety is Safety.NOTE]
            for remark in worded([replace(headline, fixed=True), *notes]):
                self.say(follower.aim.selector_site, replace(remark, position=follower.aim.selector.start))
        for kustomization, kind, name in family.new_patches if not (left or refused or family.obstacle) else ():
            message = "A new patch keeps fields that the base gains out of this build, which never had them."
            self.say(kustomization.site, Remark(OVERLAYS, Safety.SAFE, message, fixed=True, subject=f"{kind}/{name}"))
        for aim, remark in family.warnings:
            self.say(aim.selector_site, replace(remark, position=aim.selector.start))

    def say(self, site: Site, remark: Remark) -> None:
        if site.outer and site.string:
            remark = outside(remark, site.document, site.string, site.outer.document.text)
            site = site.outer
        if remark not in self.remarks[site]:
            self.remarks[site].append(remark)
