"""Plans one document of a template: its findings, and edits that every variant agrees to."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from kubefix.engine.engine import Context, Engine, Role
from kubefix.findings import CHART, Remark, Safety
from kubefix.plan.documents import excuses, withhold
from kubefix.plan.model import unreadable_remark
from kubefix.plan.templates.guards import guard
from kubefix.plan.templates.samples import Sampler
from kubefix.plan.templates.supplied import Supplied, carry_out
from kubefix.plan.templates.variants import Explorer, Variant
from kubefix.syntax.document import ParseError, Unwritable
from kubefix.syntax.template.masks import Mask
from kubefix.syntax.template.merge import Wish, merge
from kubefix.syntax.template.structure import Choices, Template
from kubefix.syntax.template.view import View
from kubefix.syntax.text import Edit, apply_edits
from kubefix.tree.nodes import SPREAD, Collection, Entry, Mapping, Node, Opaque, same, text_at

_COMMENT = re.compile(r"(?:#|/\*)\s*(kubefix:[^\n*]*)")
_YAML_COMMENT = re.compile(r"(?:^|\s)(#.*\S)", re.MULTILINE)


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

    def give_up(self, cause: str) -> None:
        self.remarks = withhold(self.remarks, f"kubefix could not edit this safely: {cause}.")
        self.edits, self.supplied = [], Supplied()

    def make_unsafe(self, cause: str, next_step: str) -> None:
        allowed = all(
            self.explorer.engine.settings.allows_unsafe(remark.rule) for remark in self.remarks if remark.fixed
        )
        self.remarks = [
            replace(
                r,
                safety=Safety.UNSAFE,
                fixed=allowed,
                message=f"{r.message} {cause}",
                next_step=f"{r.next_step} {next_step}".strip(),
            )
            if r.fixed
            else r
            for r in self.remarks
            if allowed or r.safety is not Safety.NOTE
        ]
        if not allowed:
            self.edits, self.supplied = [], Supplied()


def draft_document(engine: Engine, sampler: Sampler, start: int, end: int) -> Draft:
    text = sampler.mask.template.text[start:end]
    directives, listed = excuses(engine, text, lambda: ["# " + words for words in _COMMENT.findall(text)])
    engine = engine.at(directives.target) if directives.target else engine
    context = Context(Role.OBJECT if sampler.chart else Role.UNKNOWN, directives.ignored)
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
    routes = (migration.route for variant in left for migration in variant.migrations)
    aside = next((route for route in routes if route and route.sets_aside), None)
    draft.remarks = _remarks(left[:1] or draft.variants) + _unknown_version(draft)
    if explorer.error and (draft.is_fixed or (not draft.variants and _is_suspect(explorer))):
        draft.remarks = [unreadable_remark(str(explorer.error), explorer.error.position)]
        return
    try:
        if aside and aside.rule and aside.rule.set_aside_for and explorer.sampler.chart:
            older = replace(explorer, engine=explorer.engine.at(aside.rule.set_aside_for), answers={})
            draft.variants = older.explore()
            headline = replace(draft.remarks[0], safety=Safety.SAFE, fixed=True)
            draft.remarks[0] = replace(
                headline, message=f"{headline.message} It is now rendered only where it is served."
            )
            _write(draft)
            draft.edits += guard(explorer.mask, explorer.start, explorer.end, draft.variants[0].root)
        elif draft.is_fixed and not left:
            _write(draft)
        else:
            draft.remarks = [remark for remark in draft.remarks if not remark.fixed]
    except Unwritable as error:
        draft.give_up(str(error))


def _remarks(variants: list[Variant]) -> list[Remark]:
    """One finding for each rule and object, the gravest of its variants, and every note."""
    remarks = [remark for variant in variants for migration in variant.migrations for remark in migration.remarks]
    chosen: dict[object, Remark] = {}
    for remark in sorted(remarks, key=lambda remark: (not remark.is_left, remark.safety is not Safety.UNSAFE)):
        chosen.setdefault((remark.rule, remark.subject, remark.safety is Safety.NOTE and remark.message), remark)
    return sorted(chosen.values(), key=lambda remark: remark.safety is Safety.NOTE)


def _unknown_version(draft: Draft) -> list[Remark]:
    """Silence would pass for a clean result where the kind is one that has lost an API."""
    engine = draft.explorer.engine
    for variant in draft.variants[:1]:
        version = variant.root.get("apiVersion") if isinstance(variant.root, Mapping) else None
        kind = text_at(variant.root, "kind")
        routes = (engine.router.route(api.api_version, api.kind) for api in engine.book.apis if api.kind == kind)
        if isinstance(version, Opaque) and not text_at(version) and engine.router.is_on(CHART) and any(routes):
            message = f"kubefix cannot work out the apiVersion of this {kind}, and so did not check it."
            return [
                Remark(
                    CHART, Safety.NOTE, message, "Render it, and pipe the result to `kubefix check -`.", version.start
                )
            ]
    return []


def _is_suspect(explorer: Explorer) -> bool:
    """Whether a chart's document that cannot be read may hold anything to fix. Helm itself may read it well."""
    text = explorer.mask.template.text[explorer.start : explorer.end]
    versions, kinds = (re.findall(rf"\b{key}:\s*[\"']?([^\s\"']+)", text) for key in ("apiVersion", "kind"))
    pairs = [(version, kind) for version in versions for kind in kinds]
    return explorer.sampler.chart is None or any("{{" in v or explorer.engine.router.route(v, k) for v, k in pairs)


def _write(draft: Draft) -> None:
    explorer = draft.explorer
    mask = explorer.mask
    wishes = [Wish(v.view.choices, v.view.edits(v.root) if v.root is not v.view.root else []) for v in draft.variants]
    draft.supplied = carry_out(explorer.sampler, draft.variants)
    draft.edits = merge(mask, wishes, explorer.tests()) + sorted(draft.supplied.edits)
    text = edited(mask.template.text, draft.edits)
    end = explorer.end + len(text) - len(mask.template.text)
    try:
        after = Mask(Template(text, mask.template.dialect), mask.evaluator)
        is_faithful = all(
            reads_as(after, explorer.start, end, {**v.view.choices, **draft.supplied.choices}, v.root)
            for v in draft.variants
        )
    except ParseError:
        is_faithful = False
    if not is_faithful or after.template.undefined_variables() != mask.template.undefined_variables():
        raise Unwritable("the edited template does not give the converted object in every branch")
    if not set(_YAML_COMMENT.findall(mask.template.text)) <= set(_YAML_COMMENT.findall(text)):
        raise Unwritable("the edit would lose a comment")


def edited(text: str, edits: list[Edit]) -> str:
    """Writers work as if the last line had an end."""
    ending = "" if text.endswith("\n") else "\r\n" if "\r\n" in text else "\n"
    edits = [
        edit._replace(start=len(text + ending), end=len(text + ending)) if edit.start >= len(text) else edit
        for edit in edits
    ]
    return apply_edits(text + ending, edits).removesuffix(ending)


def reads_as(mask: Mask, start: int, end: int, choices: Choices, root: Node) -> bool:
    return same(_flat(View(mask, start, end, choices).root), _flat(root))


def _flat(node: Node) -> Node:
    """A value that one action prints is the same on its key's line, below it, or under a condition."""
    if not isinstance(node, Collection):
        return node
    if [entry.key for entry in node.entries] == [SPREAD]:
        return node.entries[0].value
    return type(node)(Entry(entry.key, _flat(entry.value)) for entry in node.entries)
