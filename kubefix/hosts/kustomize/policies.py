"""Takes objects that have no successor, such as PodSecurityPolicies, out of the builds."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from kubefix.engine.engine import Engine, Migration, unconverted
from kubefix.findings import OVERLAYS, Remark, Safety
from kubefix.hosts.kustomize.carriers import nodes
from kubefix.hosts.kustomize.changes import Changes
from kubefix.hosts.kustomize.families import Family
from kubefix.hosts.kustomize.layout import resolve
from kubefix.hosts.kustomize.model import Aim, Form, Kustomization, Site
from kubefix.hosts.kustomize.verdicts import Verdicts
from kubefix.plan.causes import with_cause
from kubefix.plan.directives import marker
from kubefix.plan.model import Proposal
from kubefix.syntax.yaml.document import YamlDocument
from kubefix.tree.nodes import text_at
from kubefix.workspace.source import Change
from kubefix.workspace.workspace import Workspace

_PRUNING = "It leaves the build, so a GitOps controller would prune a policy that the running cluster may still need."
_NEXT = "Apply it some other way until no cluster needs it."


class Retirement:
    """All the policies of a tree leave together, since they may share files and patches."""

    def __init__(self, engine: Engine, families: list[Family], documents: dict[Path, list[YamlDocument]]) -> None:
        self.engine = engine
        self.members = [member for family in families for member in family.migrations.values()]
        self.aims = [follower.aim for family in families for follower in family.followers]
        self._documents = documents
        route = self.members[0][1].route
        assert route is not None and route.rule is not None and route.rule.set_aside_for is not None
        self.route, self.rule, self.last_release = route, route.rule, route.rule.set_aside_for
        current = engine.catalog.current
        self.is_risky = current is None or current <= self.last_release

    def changes(self, kustomizations: list[Kustomization]) -> Changes:
        """Drops the items that name a file with nothing else in it, and the patches with a target."""
        resources = (resource for resource, _ in self.members)
        leaving = {each.site.document for each in resources if each.node is each.site.document.root}
        leaving |= {aim.body_site.document for aim in self.aims if aim.body_site}
        changes = Changes()
        for each in kustomizations:
            files = {item: resolve(each.site.path.parent, text_at(item)) for item in nodes(each.root, "resources[]")}
            items = {item for item, path in files.items() if self._is_spent(path, leaving)}
            staying = {aim.entry for aim in each.aims if aim not in self.aims}
            items |= {aim.entry for aim in each.aims if aim.entry and aim.entry not in staying}
            if items:
                changes.dropped |= items
                changes.sites[each.site] = None
        return changes

    def decide(self, verdicts: Verdicts, changes: Changes, obstacle: str, workspace: Workspace) -> list[Change]:
        """Returns the files for inline patches. The policies themselves are set aside with their files."""
        if any(aim.form is Form.REFERENCE for aim in self.aims):
            obstacle = "A replacement or a variable refers to it."
        elif any(self._is_inline(aim) and aim.entry not in changes.dropped for aim in self.aims):
            obstacle = "An inline patch aims at it and at other objects."
        if obstacle:
            self._leave(verdicts, obstacle, Safety.MANUAL)
            return []
        if self.is_risky and not self.engine.accepts(self.members[0][1].remarks[0]):
            self._leave(verdicts, _PRUNING, Safety.UNSAFE)
            return []
        for resource, migration in self.members:
            verdicts.objects[resource.site, resource.node.start] = migration
        verdicts.changes.add(changes)
        files = []
        for aim in self.aims:
            if aim.body_site:
                files += self._keep(aim, aim.body_site, verdicts, workspace)
        return files

    def _leave(self, verdicts: Verdicts, cause: str, safety: Safety) -> None:
        for resource, migration in self.members:
            headline, *notes = migration.remarks
            remarks = (with_cause(headline, cause, safety, _NEXT), *notes)
            verdicts.objects[resource.site, resource.node.start] = Migration(resource.node, remarks)

    def qualified(self, outcome: Proposal) -> Proposal:
        """The findings of the split, with the risk that it has in a build."""
        findings = [
            replace(finding, safety=Safety.UNSAFE, message=f"{finding.message} {_PRUNING}")
            if self.is_risky and finding.fixed and finding.rule == self.rule.id
            else finding
            for finding in outcome.findings
        ]
        return replace(outcome, findings=findings)

    def _keep(self, aim: Aim, site: Site, verdicts: Verdicts, workspace: Workspace) -> list[Change]:
        path = site.path
        files: list[Change] = []
        if self._is_inline(aim):
            text = "\n".join((marker(self.last_release), site.document.text.removeprefix("---\n").rstrip(), ""))
            name = text_at(aim.selector, "name") or text_at(aim.selector, "metadata", "name") or "policy"
            path, files = workspace.new_files.place(
                f"{name}-patch", site.path, text.encode(), self.engine.settings.psp_dir
            )
        elif aim.form is Form.MERGE and aim.body and text_at(aim.body, "kind") in self.rule.kinds:
            headline = replace(self.route.remark, position=aim.body.start)
            verdicts.objects[site, aim.body.start] = unconverted(aim.selector, self.route, headline)
        message = f"This patch leaves the build with the {aim.kind} that it aims at, and is kept in {path.name}."
        next_step = "Apply it to the policy for the clusters that still enforce it."
        verdicts.say(aim.selector_site, Remark(OVERLAYS, Safety.NOTE, message, next_step, aim.selector.start))
        return files

    def _is_spent(self, path: Path | None, leaving: set[YamlDocument]) -> bool:
        documents = [document for document in self._documents.get(path or Path(), ()) if not document.is_empty]
        return bool(documents) and leaving.issuperset(documents)

    @staticmethod
    def _is_inline(aim: Aim) -> bool:
        return aim.body_site is not None and aim.body_site.outer is not None


def retires(family: Family) -> bool:
    return any(migration.route and migration.route.sets_aside for _, migration in family.migrations.values())
