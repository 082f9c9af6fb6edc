"""Runs every rule that concerns one object. An object changes whole, or not at all."""

from __future__ import annotations

from copy import copy
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Self

from kubefix.catalog.apis import Release, group_of, parse_release
from kubefix.catalog.catalog import Catalog
from kubefix.catalog.local import LocalCrds
from kubefix.engine.accepted import refused_values
from kubefix.engine.conditions import holds
from kubefix.engine.immutable import guard_immutable
from kubefix.engine.naming import Naming, Verdict, applies_to
from kubefix.engine.objects import api_of, position_of, renamed
from kubefix.engine.respelling import route_from_typo
from kubefix.engine.routes import Route, Router
from kubefix.engine.scope import Manual, Scope
from kubefix.engine.verbs import run_steps
from kubefix.findings import Finding, Remark, Safety, Severity
from kubefix.rulebook.model import Condition, Rule, Rulebook
from kubefix.settings import Settings
from kubefix.tree.nodes import Mapping, Opaque, Scalar, text_at
from kubefix.tree.paths import Uncertain


class Role(Enum):
    UNKNOWN = auto()  # a rule's `complete` tells
    OBJECT = auto()
    PATCH = auto()


@dataclass(frozen=True)
class Context:
    """What the file around an object says about it."""

    role: Role = Role.UNKNOWN
    ignored: frozenset[str] = frozenset()
    caveat: Remark | None = None  # makes a conversion unsafe here; its rule id is filled in
    address: str = ""  # what the code around it calls it, such as a Terraform resource address


@dataclass(frozen=True)
class Migration:
    node: Mapping
    remarks: tuple[Remark, ...] = ()
    route: Route | None = None  # if the object is on an outdated API, or its name was repaired
    doubt: Uncertain | None = None  # the expression that stopped it

    @property
    def is_left(self) -> bool:
        return any(remark.is_left for remark in self.remarks)


class Engine:
    def __init__(self, book: Rulebook, catalog: Catalog, settings: Settings) -> None:
        self.book = book
        self.settings = settings
        self._aim(catalog, LocalCrds())

    def _aim(self, catalog: Catalog, local: LocalCrds) -> Self:
        self.catalog = catalog
        self.router = Router(self.book, catalog, self.settings)
        self.naming = Naming(self.router, local)
        self._others: dict[Release, Engine] = {}
        return self

    def at(self, target: Release) -> Engine:
        """The engine for documents that are meant for another release."""
        if target not in self._others:
            self._others[target] = copy(self)._aim(self.catalog.at(target), self.naming.names.local)
        return self._others[target]

    def reading(self, local: LocalCrds) -> Self:
        """The engine for one run, which knows the CRDs among that run's files."""
        return copy(self)._aim(self.catalog, local)

    def accepts(self, fix: Remark | Finding) -> bool:
        """Whether `decide` will take this unsafe fix. Asking saves a second proposal where other edits depend on it."""
        return self.settings.unsafe or fix.rule in self.settings.unsafe_rule

    def is_quiet(self, api_version: str, kind: str) -> bool:
        """Whether these names alone give no finding. The object's fields still may."""
        return self.router.route(api_version, kind) is None and self.naming.verdict(api_version, kind) is None

    def migrate(self, node: Mapping, context: Context = Context()) -> Migration:
        api_version, kind = text_at(node, "apiVersion"), text_at(node, "kind")
        if api_version is None or kind is None:
            return Migration(node)
        result = self._examine(node, api_version, kind, context)
        name = text_at(node, "metadata", "name")
        subject = f"{kind}/{name}" if name else kind
        remarks = tuple(replace(remark, subject=subject) for remark in dict.fromkeys(result.remarks))
        return Migration(result.node, remarks, result.route, result.doubt)

    def _examine(self, node: Mapping, api_version: str, kind: str, context: Context) -> Migration:
        verdict = self.naming.verdict(api_version, kind)
        if verdict is None:
            return self._follow_rules(node, self.router.route(api_version, kind), context)
        if verdict.remark.rule in context.ignored or not applies_to(verdict, node):
            return self._follow_rules(node, None, context)
        remark = replace(verdict.remark, position=position_of(node))
        if verdict.api_version and (remark.safety is Safety.SAFE or self.accepts(remark)):
            return self._correct(node, replace(verdict, remark=remark), context)
        if remark.safety is Safety.NOTE:
            result = self._follow_rules(node, None, context)
            return replace(result, remarks=(*result.remarks, remark))
        return Migration(node, (remark,))

    def _correct(self, node: Mapping, typo: Verdict, context: Context) -> Migration:
        """Repairs a mistyped name, which then goes through the rules like any other."""
        repaired = renamed(node, typo.api_version, typo.kind)
        # No cluster holds an object under the mistyped name, so a conversion replaces nothing.
        result = self._examine(repaired, typo.api_version, typo.kind, replace(context, caveat=None))
        if result.route and result.is_left and result.node is repaired:
            first, *rest = result.remarks
            first = replace(first, message=f"{typo.remark.message} {first.message}", severity=Severity.REMOVED)
            return replace(result, node=node, remarks=(first, *rest))
        route = route_from_typo(*api_of(node), typo, result.route)
        return replace(result, remarks=(replace(typo.remark, fixed=True), *result.remarks), route=route)

    def _follow_rules(self, node: Mapping, route: Route | None, context: Context) -> Migration:
        if route and route.remark.rule in context.ignored:
            return Migration(node)
        result = self._convert(node, route, context) if route else Migration(node)
        return result if result.is_left else self._edit_fields(self._repair(result, context), context)

    def scope(self, rule: Rule, node: Mapping, route: Route | None = None) -> Scope:
        return Scope(
            rule,
            self.router,
            node,
            source=route.source if route else "",
            destination=route.destination if route else text_at(node, "apiVersion") or "",
            pins=self.settings.pin_defaults,
            is_lenient=not rule.sources,
            local=self.naming.names.local,
            position=position_of(node),
        )

    def _convert(self, node: Mapping, route: Route, context: Context) -> Migration:
        headline = replace(route.remark, position=position_of(node))
        rule = route.rule
        if rule is None or not (route.destination or rule.steps):
            return Migration(node, (headline,), route)
        scope = _for_role(self.scope(rule, node, route), context.role)
        if not route.destination:  # its steps only add remarks
            run_steps(rule.steps, node, replace(scope, is_lenient=True))
            return Migration(node, (headline, *scope.remarks), route)
        for caveat in filter(None, (route.caveat, context.caveat)):
            scope.remarks.append(replace(caveat, rule=rule.id, position=scope.position))
        if scope.is_patch and context.role is Role.UNKNOWN:
            scope.unsafe(
                "This is no complete object, so it converts as a patch, without defaults.",
                "Check that the object which it patches converts too.",
            )
        result = self._run(node, scope, headline)
        if result.is_left:
            return replace(result, route=route)
        return Migration(renamed(result.node, route.destination, route.kind), result.remarks, route)

    def _repair(self, result: Migration, context: Context) -> Migration:
        """Finishes an object whose apiVersion was changed by hand."""
        node = result.node
        api_version, kind = api_of(node)
        if result.route is not None:
            return result
        for rule in self.book.repairs(api_version, kind):
            scope = self.scope(rule, node)
            if self._is_on(rule, context) and _holds(rule.old_body or [], scope, in_doubt=False):
                message = f"The apiVersion is {api_version}, but the body is that of an older version."
                headline = Remark(rule.id, Safety.SAFE, message, position=position_of(node), severity=Severity.REMOVED)
                repair = self._run(node, _for_role(scope, context.role), headline)
                if repair.is_left or repair.node is not node:
                    return repair
        return result

    def _edit_fields(self, result: Migration, context: Context) -> Migration:
        api_version, kind = api_of(result.node)
        if result.is_left:
            return result
        for rule in self.book.field_rules(group_of(api_version), kind):
            if self._is_on(rule, context):
                scope = _for_role(self.scope(rule, result.node), context.role)
                severity = Severity.REMOVED if rule.breaks else Severity.DEPRECATED
                headline = Remark(rule.id, Safety.SAFE, rule.summary, position=scope.position, severity=severity)
                edit = self._run(result.node, scope, headline)
                is_idle = edit.node is result.node and not edit.is_left
                remarks = tuple(remark for remark in edit.remarks if remark.safety is Safety.NOTE or not is_idle)
                result = replace(result, node=edit.node, remarks=result.remarks + remarks)
        return result

    def _is_on(self, rule: Rule, context: Context) -> bool:
        return rule.id not in context.ignored and self.router.is_on(rule)

    def _run(self, node: Mapping, scope: Scope, headline: Remark) -> Migration:
        """Runs a rule's steps, and folds what they say into one finding and its notes."""
        if scope.rule.sources and scope.rule.steps:
            scope = replace(scope, refused=refused_values(node))
        try:
            changed = run_steps(scope.rule.steps, node, scope)
        except Manual as manual:
            return Migration(node, (_because(headline, Safety.MANUAL, [manual.remark]),))
        except Uncertain as doubt:
            return Migration(node, (_because(headline, Safety.MANUAL, [_hidden(doubt, scope)]),), doubt=doubt)
        assert isinstance(changed, Mapping)
        if changed is not node and not scope.rule.sources:
            guard_immutable(node, changed, scope)
        notes = tuple(remark for remark in scope.remarks if remark.safety is Safety.NOTE)
        risks = [remark for remark in scope.remarks if remark.safety is Safety.UNSAFE]
        found = [remark for remark in scope.remarks if remark.safety is Safety.SAFE]
        if found:
            needs = max((remark.needs for remark in (headline, *found)), key=lambda text: parse_release(text) or (0, 0))
            said = next((remark for remark in found if remark.message), headline)
            headline = replace(said, needs=needs, severity=headline.severity)
        if risks:
            headline = _because(headline, Safety.UNSAFE, risks)
            if not self.accepts(headline):
                return Migration(node, (headline,))
        return Migration(changed, (replace(headline, fixed=True), *notes))


def _because(headline: Remark, safety: Safety, causes: list[Remark]) -> Remark:
    messages, next_steps = (
        dict.fromkeys(texts) for texts in zip(*((c.message, c.next_step) for c in causes), strict=True)
    )
    return replace(
        headline,
        safety=safety,
        message=" ".join((headline.message, *messages)),
        next_step=" ".join(filter(None, next_steps)),
        position=causes[0].position,
    )


def _hidden(doubt: Uncertain, scope: Scope) -> Remark:
    is_spelled = isinstance(doubt.node, Opaque) or (isinstance(doubt.node, Scalar) and doubt.node.is_placeholder)
    return Remark(
        scope.rule.id,
        Safety.MANUAL,
        "The conversion depends on what this expression or placeholder gives."
        if is_spelled
        else "The conversion depends on this value, which the API would refuse, so it counts as a placeholder.",
        f"Write the value out and run kubefix again, or convert by hand: see `kubefix rules show {scope.rule.id}`.",
        doubt.node.start if scope.root.start <= doubt.node.start <= scope.root.end else scope.position,
    )


def _for_role(scope: Scope, role: Role) -> Scope:
    if role is Role.UNKNOWN and scope.rule.complete is not None:
        role = Role.OBJECT if _holds(scope.rule.complete, scope, in_doubt=True) else Role.PATCH
    return replace(scope, is_patch=True) if role is Role.PATCH else scope


def _holds(condition: Condition, scope: Scope, in_doubt: bool) -> bool:
    try:
        return holds(condition, scope.root, scope)
    except Uncertain:
        return in_doubt
