"""Plans one document of a template: its findings, and edits that every variant agrees to."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from kubefix.catalog.apis import Release
from kubefix.engine.engine import Context, Engine, Role
from kubefix.engine.objects import api_of
from kubefix.findings import Finding, Remark, Safety
from kubefix.hosts.helm.guards import guard
from kubefix.hosts.helm.samples import Sampler
from kubefix.hosts.helm.supplied import Supplied, carry_out
from kubefix.hosts.helm.unread import may_be_outdated, unknown_names, vanishing
from kubefix.hosts.helm.variants import Explorer, Variant
from kubefix.plan.causes import cannot_edit, with_cause
from kubefix.plan.directives import read_directives
from kubefix.plan.documents import withhold
from kubefix.plan.model import unreadable_remark
from kubefix.syntax.document import Unwritable
from kubefix.syntax.template.merge import edited, merge
from kubefix.syntax.text import Edit
from kubefix.tree.nodes import Mapping, Opaque, text_at
from kubefix.workspace.source import Source

_COMMENT = re.compile(r"(?:#|/\*)\s*(kubefix:[^\n*]*)")


@dataclass
class Draft:
    """What becomes of one document. Positions in remarks count from its start."""

    explorer: Explorer
    variants: list[Variant] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    supplied: Supplied = field(default_factory=Supplied)

    @property
    def is_fixed(self) -> bool:
        return any(remark.fixed for remark in self.remarks)

    @property
    def open_remarks(self) -> list[Remark]:
        """All but the notes."""
        return [remark for remark in self.remarks if remark.safety is not Safety.NOTE]

    @property
    def changes_body(self) -> bool:
        return bool(self.supplied.edits) or any(variant.changes_body for variant in self.variants)

    @property
    def versions(self) -> set[str]:
        """Each apiVersion that it renders as it stands."""
        return {api_of(variant.view.root)[0] for variant in self.variants}

    def findings(self, source: Source) -> list[Finding]:
        start, end, replacement = self.explorer.start, self.explorer.end, None
        if self.edits and self.explorer.engine.settings.shows_fixes:
            new = edited(source.text, self.edits)
            replacement = source.replacement(start, end, new[start : end + len(new) - len(source.text)])
        fix = next((remark for remark in self.remarks if remark.fixed), None)
        return [source.finding(remark, start, replacement if remark is fix else None) for remark in self.remarks]

    def variant_at(self, position: int) -> Variant | None:
        """The first that reaches a position in the file."""
        template = self.explorer.mask.template
        return next((variant for variant in self.variants if template.reaches(position, variant.view.choices)), None)

    def withhold(self, cause: str) -> None:
        self.remarks = withhold(self.remarks, cause)
        self.edits, self.supplied = [], Supplied()

    def make_unsafe(self, cause: str, next_step: str) -> None:
        is_allowed = all(self.explorer.engine.accepts(remark) for remark in self.remarks if remark.fixed)

        def unsafe(fix: Remark) -> Remark:
            return replace(
                with_cause(fix, cause, Safety.UNSAFE, f"{fix.next_step} {next_step}".strip()), fixed=is_allowed
            )

        self.remarks = [unsafe(remark) if remark.fixed else remark for remark in self.remarks]
        if not is_allowed:
            self.remarks = [remark for remark in self.remarks if remark.safety is not Safety.NOTE]
            self.edits, self.supplied = [], Supplied()


def draft_document(engine: Engine, sampler: Sampler, start: int, end: int) -> Draft:
    text = sampler.mask.template.text[start:end]
    directives = read_directives(engine, text, lambda: ["# " + words for words in _COMMENT.findall(text)])
    engine, context = directives.applied_to(engine, Context(Role.OBJECT if sampler.chart else Role.UNKNOWN))
    listed = list(directives.remarks)
    draft = Draft(Explorer(engine, sampler, start, end, context))
    if not directives.ignores_all and "apiVersion" in text:
        listed += _without_stuck_field_rules(draft)
        _convert(draft)
    draft.remarks += listed
    return draft


def _without_stuck_field_rules(draft: Draft) -> list[Remark]:
    """Explores the document. A field rule that is left in one branch is left in all, and holds no other rule back."""
    explorer = draft.explorer
    draft.variants = explorer.explore()
    left = [remark for remark in _remarks([v for v in draft.variants if v.is_left]) if remark.is_left]
    rules = explorer.engine.book.rules if left else {}
    stuck = [remark for remark in left if remark.rule in rules and not rules[remark.rule].sources]
    if stuck:
        ignored = explorer.context.ignored | {remark.rule for remark in stuck}
        draft.explorer = replace(explorer, context=replace(explorer.context, ignored=ignored), answers={})
        draft.variants = draft.explorer.explore()
    return stuck


def _convert(draft: Draft) -> None:
    explorer = draft.explorer
    left = [variant for variant in draft.variants if variant.is_left]
    draft.remarks = _remarks(left[:1] or draft.variants)
    draft.remarks += unknown_names(explorer, draft.variants) if draft.variants else vanishing(explorer)
    if explorer.error and (draft.is_fixed or (not left and may_be_outdated(explorer, draft.variants))):
        draft.remarks = [unreadable_remark(str(explorer.error), explorer.error.position)]
        return
    try:
        if explorer.sampler.chart and (release := _last_release(left)):
            _keep_for_older_clusters(draft, release)
        elif draft.is_fixed and not left:
            _write(draft)
            _doubt_computed_kind(draft)
        else:
            draft.remarks = [remark for remark in draft.remarks if not remark.fixed]
    except Unwritable as error:
        draft.withhold(cannot_edit(error))


def _doubt_computed_kind(draft: Draft) -> None:
    """The new body suits the kind that the chart's own values give, and maybe no other."""
    root = draft.variants[0].view.root
    kind = root.get("kind") if isinstance(root, Mapping) else None
    if isinstance(kind, Opaque) and draft.changes_body:
        cause = f"The kind is computed, and the fix is for a {text_at(kind)}."
        draft.make_unsafe(cause, "Check that no release sets another kind.")


def _last_release(variants: list[Variant]) -> Release | None:
    """The last that serves the object, if it has no successor."""
    routes = (migration.route for variant in variants for migration in variant.migrations)
    return next((route.rule.set_aside_for for route in routes if route and route.rule and route.sets_aside), None)


def _keep_for_older_clusters(draft: Draft, release: Release) -> None:
    explorer = draft.explorer
    draft.remarks[0] = replace(draft.remarks[0], fixed=True)
    if len({text_at(variant.root, "kind") for variant in draft.variants} - {None}) > 1:
        raise Unwritable("another branch of its document holds another kind")
    draft.variants = replace(explorer, engine=explorer.engine.at(release), answers={}).explore()
    _write(draft)
    draft.edits += guard(explorer.mask, explorer.start, explorer.end, release)
    draft.remarks[0] = with_cause(draft.remarks[0], "It is now rendered only where it is served.", Safety.SAFE)


def _remarks(variants: list[Variant]) -> list[Remark]:
    """One finding for each rule and object, the gravest of its variants, and every note."""
    remarks = [remark for variant in variants for remark in variant.remarks]
    chosen: dict[object, Remark] = {}
    for remark in sorted(remarks, key=lambda remark: (not remark.is_left, remark.safety is not Safety.UNSAFE)):
        chosen.setdefault((remark.rule, remark.subject, remark.safety is Safety.NOTE and remark.message), remark)
    return sorted(chosen.values(), key=lambda remark: remark.safety is Safety.NOTE)


def _write(draft: Draft) -> None:
    explorer = draft.explorer
    wishes = [variant.wish() for variant in draft.variants]
    draft.supplied = carry_out(explorer.sampler, draft.variants)
    # Lines that extend a supplied value go right below it, above any new field that follows.
    draft.edits = sorted(draft.supplied.edits) + merge(explorer.mask, wishes, explorer.tests())
