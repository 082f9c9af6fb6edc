"""Plans one document of a template: its findings, and edits that every variant agrees to."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from kubefix.catalog.apis import Release
from kubefix.engine.engine import Context, Engine
from kubefix.engine.objects import api_of
from kubefix.engine.scope import Role
from kubefix.findings import Finding, Remark, Safety
from kubefix.hosts.helm.branches import Branches, Variant
from kubefix.hosts.helm.defaults import Defaults
from kubefix.hosts.helm.older_clusters import guard
from kubefix.hosts.helm.unresolved import left_out, may_be_outdated, unknown_names
from kubefix.hosts.helm.values import ValuesEdits, edit_values
from kubefix.plan.causes import cannot_edit, with_cause
from kubefix.plan.directives import read_directives
from kubefix.plan.documents import withhold
from kubefix.plan.model import unreadable_remark
from kubefix.syntax.document import Unwritable
from kubefix.syntax.template.emptied import without_empty_branches
from kubefix.syntax.template.merge import edited, merge
from kubefix.syntax.text import Edit
from kubefix.tree.nodes import Mapping, Opaque, text_at
from kubefix.workspace.source import Source

_COMMENT = re.compile(r"(?:#|/\*)\s*(kubefix:[^\n*]*)")


@dataclass
class DocumentPlan:
    """What becomes of one document. Positions in remarks count from its start."""

    branches: Branches
    variants: list[Variant] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    from_values: ValuesEdits = field(default_factory=ValuesEdits)

    @property
    def is_fixed(self) -> bool:
        return any(remark.fixed for remark in self.remarks)

    @property
    def open_remarks(self) -> list[Remark]:
        """All but the notes."""
        return [remark for remark in self.remarks if remark.safety is not Safety.NOTE]

    @property
    def changes_body(self) -> bool:
        return bool(self.from_values.edits) or any(variant.changes_body for variant in self.variants)

    @property
    def versions(self) -> set[str]:
        """Each apiVersion that it renders as it stands."""
        return {api_of(variant.view.root)[0] for variant in self.variants}

    def findings(self, source: Source) -> list[Finding]:
        start, end, replacement = self.branches.start, self.branches.end, None
        if self.edits and self.branches.engine.settings.shows_fixes:
            new = edited(source.text, self.edits)
            replacement = source.replacement(start, end, new[start : end + len(new) - len(source.text)])
        fix = next((remark for remark in self.remarks if remark.fixed), None)
        return [source.finding(remark, start, replacement if remark is fix else None) for remark in self.remarks]

    def variant_at(self, position: int) -> Variant | None:
        """The first that reaches a position in the file."""
        template = self.branches.mask.template
        return next((variant for variant in self.variants if template.reaches(position, variant.view.choices)), None)

    def withhold(self, cause: str) -> None:
        self.remarks = withhold(self.remarks, cause)
        self.edits, self.from_values = [], ValuesEdits()

    def make_unsafe(self, cause: str, next_step: str) -> None:
        is_allowed = all(self.branches.engine.accepts(remark) for remark in self.remarks if remark.fixed)

        def unsafe(fix: Remark) -> Remark:
            return replace(
                with_cause(fix, cause, Safety.UNSAFE, f"{fix.next_step} {next_step}".strip()), fixed=is_allowed
            )

        self.remarks = [unsafe(remark) if remark.fixed else remark for remark in self.remarks]
        if not is_allowed:
            self.remarks = [remark for remark in self.remarks if remark.safety is not Safety.NOTE]
            self.edits, self.from_values = [], ValuesEdits()


def plan_document(engine: Engine, defaults: Defaults, start: int, end: int) -> DocumentPlan:
    text = defaults.mask.template.text[start:end]
    directives = read_directives(engine, text, lambda: ["# " + words for words in _COMMENT.findall(text)])
    engine, context = directives.applied_to(engine, Context(Role.OBJECT if defaults.chart else Role.UNKNOWN))
    listed = list(directives.remarks)
    plan = DocumentPlan(Branches(engine, defaults, start, end, context))
    if not directives.ignores_all and "apiVersion" in text:
        listed += _without_stuck_field_rules(plan)
        _convert(plan)
    plan.remarks += listed
    return plan


def _without_stuck_field_rules(plan: DocumentPlan) -> list[Remark]:
    """Migrates each branch. A field rule that is left in one branch is left in all, and holds no other rule back."""
    branches = plan.branches
    plan.variants = branches.migrate()
    left = [remark for remark in _remarks([v for v in plan.variants if v.is_left]) if remark.is_left]
    rules = branches.engine.book.rules if left else {}
    stuck = [remark for remark in left if remark.rule in rules and not rules[remark.rule].sources]
    if stuck:
        ignored = branches.context.ignored | {remark.rule for remark in stuck}
        plan.branches = replace(branches, context=replace(branches.context, ignored=ignored), answers={})
        plan.variants = plan.branches.migrate()
    return stuck


def _convert(plan: DocumentPlan) -> None:
    branches = plan.branches
    left = [variant for variant in plan.variants if variant.is_left]
    plan.remarks = _remarks(left[:1] or plan.variants)
    plan.remarks += unknown_names(branches, plan.variants) if plan.variants else left_out(branches)
    if branches.error and (plan.is_fixed or (not left and may_be_outdated(branches, plan.variants))):
        plan.remarks = [unreadable_remark(str(branches.error), branches.error.position)]
        return
    try:
        if branches.defaults.chart and (release := _last_release(left)):
            _keep_for_older_clusters(plan, release)
        elif plan.is_fixed and not left:
            _write(plan)
            _mark_computed_kind(plan)
        else:
            plan.remarks = [remark for remark in plan.remarks if not remark.fixed]
    except Unwritable as error:
        plan.withhold(cannot_edit(error))


def _mark_computed_kind(plan: DocumentPlan) -> None:
    """The new body suits the kind that the chart's own values give, and maybe no other."""
    root = plan.variants[0].view.root
    kind = root.get("kind") if isinstance(root, Mapping) else None
    if isinstance(kind, Opaque) and plan.changes_body:
        cause = f"The kind is computed, and the fix is for a {text_at(kind)}."
        plan.make_unsafe(cause, "Check that no release sets another kind.")


def _last_release(variants: list[Variant]) -> Release | None:
    """The last that serves the object, if it has no successor."""
    routes = (migration.route for variant in variants for migration in variant.migrations)
    return next((route.rule.set_aside_for for route in routes if route and route.rule and route.sets_aside), None)


def _keep_for_older_clusters(plan: DocumentPlan, release: Release) -> None:
    branches = plan.branches
    plan.remarks[0] = replace(plan.remarks[0], fixed=True)
    if len({text_at(variant.root, "kind") for variant in plan.variants} - {None}) > 1:
        raise Unwritable("another branch of its document holds another kind")
    plan.variants = replace(branches, engine=branches.engine.at(release), answers={}).migrate()
    _write(plan)
    plan.edits += guard(branches.mask, branches.start, branches.end, release)
    plan.remarks[0] = with_cause(plan.remarks[0], "It is now rendered only where it is served.", Safety.SAFE)


def _remarks(variants: list[Variant]) -> list[Remark]:
    """One finding for each rule and object, the gravest of its variants, and every note."""
    remarks = [remark for variant in variants for remark in variant.remarks]
    chosen: dict[object, Remark] = {}
    for remark in sorted(remarks, key=lambda remark: (not remark.is_left, remark.safety is not Safety.UNSAFE)):
        chosen.setdefault((remark.rule, remark.subject, remark.safety is Safety.NOTE and remark.message), remark)
    return sorted(chosen.values(), key=lambda remark: remark.safety is Safety.NOTE)


def _write(plan: DocumentPlan) -> None:
    branches = plan.branches
    edits = [variant.edits() for variant in plan.variants]
    plan.from_values = edit_values(branches.defaults, plan.variants)
    # Lines that extend a value from `.Values` go right below it, above any new field that follows.
    merged = sorted(plan.from_values.edits) + merge(branches.mask, edits, branches.tests())
    own = (block for block in branches.blocks if branches.start <= block.start and block.end <= branches.end)
    plan.edits = without_empty_branches(branches.mask.template, own, merged)
