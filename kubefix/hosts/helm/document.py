"""Plans one document of a template: its findings, and edits that every variant agrees to."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from kubefix.catalog.apis import Release
from kubefix.engine.engine import Context, Engine
from kubefix.engine.scope import Role
from kubefix.findings import CHART, Remark, Safety
from kubefix.hosts.helm.guards import guard
from kubefix.hosts.helm.samples import Sampler
from kubefix.hosts.helm.supplied import Supplied, carry_out
from kubefix.hosts.helm.unread import unknown_names, unread_version
from kubefix.hosts.helm.variants import Explorer, Variant
from kubefix.hosts.helm.verify import verify
from kubefix.plan.causes import cannot_edit, with_cause
from kubefix.plan.directives import read_directives
from kubefix.plan.documents import withhold
from kubefix.plan.model import unreadable_remark
from kubefix.syntax.document import Unwritable
from kubefix.syntax.template.merge import merge
from kubefix.syntax.text import Edit
from kubefix.tree.nodes import Mapping, Opaque, text_at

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

    def variant_at(self, position: int) -> Variant | None:
        """The first that reaches a position in the file."""
        template = self.explorer.mask.template
        return next((variant for variant in self.variants if template.reaches(position, variant.view.choices)), None)

    def give_up(self, error: Unwritable) -> None:
        self.remarks = withhold(self.remarks, cannot_edit(error))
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
    draft.remarks = _remarks(left[:1] or draft.variants) + unknown_names(explorer, draft.variants) + _vanishing(draft)
    is_suspect = not draft.variants and _is_suspect(explorer)
    if explorer.error and (draft.is_fixed or is_suspect or (not left and unread_version(explorer, draft.variants))):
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
        draft.give_up(error)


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


def _vanishing(draft: Draft) -> list[Remark]:
    """An object that only older clusters get would go without an error."""
    explorer = draft.explorer
    text, router = explorer.mask.text, explorer.engine.router
    if draft.variants or explorer.error or not router.is_on(CHART):
        return []
    for api_version, kind in _names_in(text[explorer.start : explorer.end]):
        route = router.route(api_version, kind)
        if route and route.destination and len(re.findall(rf"(?m)^kind: *\W?{re.escape(kind)}\b", text)) == 1:
            message = f"This {kind} is on {api_version}, and its conditions leave it out for the target."
            advice = f"Unless another template gives one, write it for {route.destination} and change the conditions."
            position = text.index(api_version, explorer.start) - explorer.start
            return [Remark(CHART, Safety.NOTE, message, advice, position)]
    return []


def _names_in(text: str) -> list[tuple[str, str]]:
    """Each apiVersion with each kind, for text that gives no tree."""
    versions, kinds = (re.findall(rf"\b{key}:\s*[\"']?([^\s\"']+)", text) for key in ("apiVersion", "kind"))
    return [(version, kind) for version in versions for kind in kinds]


def _is_suspect(explorer: Explorer) -> bool:
    """Whether a chart's document that cannot be read may hold anything to fix. Helm itself may read it well."""
    pairs = _names_in(explorer.mask.template.text[explorer.start : explorer.end])
    return explorer.sampler.chart is None or any("{{" in v or explorer.engine.router.route(v, k) for v, k in pairs)


def _write(draft: Draft) -> None:
    explorer = draft.explorer
    wishes = [variant.wish() for variant in draft.variants]
    draft.supplied = carry_out(explorer.sampler, draft.variants)
    # Lines that extend a supplied value go right below it, above any new field that follows.
    draft.edits = sorted(draft.supplied.edits) + merge(explorer.mask, wishes, explorer.tests())
    verify(explorer, draft.variants, draft.edits, draft.supplied.choices)
