"""Runs every rule that concerns one object. An object changes whole, or not at all."""

from __future__ import annotations

from copy import copy
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from kubefix.catalog.apis import Release, parse_release
from kubefix.catalog.catalog import Catalog
from kubefix.catalog.local import LocalCrds
from kubefix.engine.accepted import refused_values
from kubefix.engine.conditions import answer
from kubefix.engine.immutable import guard_immutable
from kubefix.engine.naming import Naming, Verdict, applies_to, route_from_typo
from kubefix.engine.objects import api_of, position_of, renamed
from kubefix.engine.routes import Route, Router
from kubefix.engine.scope import Effects, Manual, OnExpression, Role, Scope
from kubefix.engine.verbs import at_first_change, run_steps
from kubefix.findings import Finding, Remark, Safety, Severity
from kubefix.rulebook.model import Rule, Rulebook
from kubefix.settings import Settings
from kubefix.tree.nodes import Mapping, Opaque, Scalar, text_at
from kubefix.tree.paths import Uncertain


@dataclass(frozen=True)
class Context:
    """What the file around an object says about it."""

    role: Role = Role.UNKNOWN
    ignored: frozenset[str] = frozenset()
    caveat: Remark | None = None  # makes a conversion unsafe here; its rule id is filled in
    address: str = ""  # what the code around it calls it, such as a Terraform resource address
    converts: bool = True  # without it, only field rules run
    field_rules: frozenset[str] | None = None  # the ids of those that may run, if not all
    subject: str = ""  # Kind/name, as the object is written; the engine fills it in


class NewObject(NamedTuple):
    node: Mapping
    release: Release | None = None  # the last one that gets it, if it is not for the target


class Split(NamedTuple):
    """A fix that makes none, one or several objects of one. It takes a host that can add files."""

    original: Mapping | None  # what stays in the object's place
    objects: tuple[NewObject, ...]
    remark: Remark  # once the host has written them, this takes the place of its rule's finding


@dataclass(frozen=True)
class Migration:
    node: Mapping
    remarks: tuple[Remark, ...] = ()
    route: Route | None = None  # if the object is on an outdated API, or its name was repaired
    doubt: Uncertain | None = None  # the expression that stopped it
    split: Split | None = None

    @property
    def is_left(self) -> bool:
        return any(remark.is_left for remark in self.remarks)


def unconverted(node: Mapping, route: Route, headline: Remark, *notes: Remark) -> Migration:
    """For an object with no successor. Its rule may set it aside for the last release that serves it."""
    release = route.rule.set_aside_for if route.rule else None
    split = Split(None, (NewObject(node, release),), replace(headline, safety=Safety.SAFE, fixed=True))
    return Migration(node, (headline, *notes), route, split=split if release else None)


class Engine:
    def __init__(self, book: Rulebook, catalog: Catalog, settings: Settings) -> None:
        self.book = book
        self.settings = settings
        self._use(catalog, LocalCrds())

    def _use(self, catalog: Catalog, local: LocalCrds) -> Self:
        self.catalog = catalog
        self.router = Router(self.book, catalog, self.settings)
        self.naming = Naming(self.router, local)
        self._others: dict[Release, Engine] = {}
        return self

    def at(self, target: Release) -> Engine:
        """The engine for documents that are meant for another release."""
        if target not in self._others:
            self._others[target] = copy(self)._use(self.catalog.at(target), self.naming.names.local)
        return self._others[target]

    def reading(self, local: LocalCrds) -> Self:
        """The engine for one run, which knows the CRDs among that run's files."""
        return copy(self)._use(replace(self.catalog, installation=local.installation), local)

    def accepts(self, fix: Remark | Finding) -> bool:
        """Whether `decide` will take this unsafe fix. Asking saves a second proposal where other edits depend on it."""
        settings = self.settings
        is_allowed = settings.unsafe or fix.rule in settings.unsafe_rule
        return is_allowed or (settings.answers is not None and settings.answers.accepts(fix))

    def is_quiet(self, api_version: str, kind: str) -> bool:
        """Whether these names alone give no finding. The object's fields still may."""
        return self.router.route(api_version, kind) is None and self.naming.verdict(api_version, kind) is None

    def migrate(self, node: Mapping, context: Context = Context()) -> Migration:
        api_version, kind = text_at(node, "apiVersion"), text_at(node, "kind")
        if api_version is None or kind is None:
            return Migration(node)
        name = text_at(node, "metadata", "name")
        subject = f"{kind}/{name}" if name else kind
        context = replace(context, subject=subject)
        if context.converts:
            result = self._examine(node, api_version, kind, context)
        else:
            result = self._edit_fields(Migration(node), context)
        remarks = tuple(replace(remark, subject=subject) for remark in dict.fromkeys(result.remarks))
        split = result.split and result.split._replace(remark=replace(result.split.remark, subject=subject))
        return Migration(result.node, remarks, result.route, result.doubt, split)

    def _examine(self, node: Mapping, api_version: str, kind: str, context: Context) -> Migration:
        verdict = self.naming.verdict(api_version, kind)
        if verdict is None:
            return self._follow_rules(node, self.router.route(api_version, kind), context)
        if verdict.remark.rule in context.ignored or not applies_to(verdict, node):
            return self._follow_rules(node, None, context)
        remark = self.naming.held_to_schema(verdict, node, context.role is Role.PATCH)
        remark = replace(remark, position=position_of(node), subject=context.subject)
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
            split = result.split and result.split._replace(remark=replace(first, safety=Safety.SAFE, fixed=True))
            return replace(result, node=node, remarks=(first, *rest), split=split)
        route = route_from_typo(*api_of(node), typo, result.route)
        return replace(result, remarks=(replace(typo.remark, fixed=True), *result.remarks), route=route)

    def _follow_rules(self, node: Mapping, route: Route | None, context: Context) -> Migration:
        if route and route.remark.rule in context.ignored:
            return Migration(node)
        result = self._convert(node, route, context) if route else self._repair(node, context)
        return result if result.is_left else self._edit_fields(result, context)

    def _scope(self, rule: Rule, node: Mapping, context: Context, route: Route | None = None) -> Scope:
        scope = Scope(
            rule,
            self.router,
            node,
            Effects(),
            source=route.source if route else "",
            destination=route.destination if route else text_at(node, "apiVersion") or "",
            role=Role.PATCH if context.role is Role.PATCH else Role.OBJECT,
            on_expression=OnExpression.STOP if rule.destinations else OnExpression.SKIP,
            position=position_of(node),
            local=self.naming.names.local,
        )
        is_fragment = context.role is Role.UNKNOWN and rule.complete and answer(rule.complete, node, scope) is False
        return scope._replace(role=Role.PATCH) if is_fragment else scope

    def _convert(self, node: Mapping, route: Route, context: Context) -> Migration:
        headline, rule = replace(route.remark, position=position_of(node)), route.rule
        if rule is None:
            return Migration(node, (headline,), route)
        scope = self._scope(rule, node, context, route)
        if not route.destination:  # its steps only add remarks
            run_steps(rule.steps, node, scope)
            return unconverted(node, route, headline, *scope.effects.remarks)
        for caveat in filter(None, (route.caveat, context.caveat)):
            scope.effects.remarks.append(replace(caveat, rule=rule.id, position=scope.position))
        if scope.role is Role.PATCH and context.role is Role.UNKNOWN:
            scope.unsafe(
                "This is no complete object, so it converts as a patch, without defaults.",
                "Check that the object which it patches converts too.",
            )
        result = self._run(scope, headline, context)
        if (split := result.split) and split.original:
            result = replace(
                result, split=split._replace(original=renamed(split.original, route.destination, route.kind))
            )
        if result.is_left:
            return replace(result, route=route)
        return Migration(renamed(result.node, route.destination, route.kind), result.remarks, route)

    def _repair(self, node: Mapping, context: Context) -> Migration:
        """Finishes an object whose apiVersion was changed by hand."""
        api_version, kind = api_of(node)
        for rule in self.book.repairs(api_version, kind):
            scope = self._scope(rule, node, context)
            if rule.id not in context.ignored and self.router.is_on(rule) and answer(rule.old_body or [], node, scope):
                message = f"The apiVersion is {api_version}, but the body is that of an older version."
                headline = Remark(rule.id, Safety.SAFE, message, position=scope.position, severity=Severity.REMOVED)
                repair = self._run(scope, headline, context)
                if repair.is_left or repair.node is not node:
                    return repair
        return Migration(node)

    def _edit_fields(self, result: Migration, context: Context) -> Migration:
        for rule in self.router.field_rules(*api_of(result.node)):
            if rule.id in context.ignored or (context.field_rules is not None and rule.id not in context.field_rules):
                continue
            scope = self._scope(rule, result.node, context)
            severity = Severity.REMOVED if rule.breaks else Severity.DEPRECATED
            edit = self._run(scope, Remark(rule.id, Safety.SAFE, rule.summary, "", scope.position, severity), context)
            is_idle = edit.node is result.node and not edit.is_left
            remarks = tuple(remark for remark in edit.remarks if remark.safety is Safety.NOTE or not is_idle)
            result = replace(result, node=edit.node, remarks=result.remarks + remarks, split=edit.split)
            if edit.split:
                break
        return result

    def _run(self, scope: Scope, headline: Remark, context: Context) -> Migration:
        """Runs a rule's steps, and folds what they say into one finding and its notes."""
        node, rule, effects = scope.root, scope.rule, scope.effects
        if rule.sources and rule.steps:
            scope = scope._replace(refused=refused_values(node))
        try:
            changed = run_steps(rule.steps, node, scope)
        except Manual as manual:
            return Migration(node, (_because(headline, Safety.MANUAL, [manual.remark]),))
        except Uncertain as doubt:
            return Migration(node, (_because(headline, Safety.MANUAL, [_hidden(doubt, scope)]),), doubt=doubt)
        assert isinstance(changed, Mapping)
        if changed is not node and not rule.sources:
            at_change = at_first_change(node, changed, scope)
            at_change.found(rule.summary)
            guard_immutable(node, changed, at_change)
        found, risks, notes = (
            [remark for remark in effects.remarks if remark.safety is safety]
            for safety in (Safety.SAFE, Safety.UNSAFE, Safety.NOTE)
        )
        if found:
            needs = max((remark.needs for remark in (headline, *found)), key=lambda text: parse_release(text) or (0, 0))
            said = next((remark for remark in found if remark.message), headline)
            headline = replace(said, needs=needs, severity=headline.severity)
        if risks:
            headline = _because(headline, Safety.UNSAFE, risks)
            if not self.accepts(replace(headline, subject=context.subject)):
                return Migration(node, (headline,))
        fix = replace(headline, fixed=True)
        if effects.keeps_original and not effects.added:
            return Migration(changed, (fix, *notes))
        left = replace(headline, safety=Safety.MANUAL, next_step=_by_hand("Add or remove the objects", rule))
        split = Split(changed if effects.keeps_original else None, tuple(map(NewObject, effects.added)), fix)
        return Migration(node, (left, *notes), split=split)


def _because(headline: Remark, safety: Safety, causes: list[Remark]) -> Remark:
    return replace(
        headline,
        safety=safety,
        message=" ".join((headline.message, *dict.fromkeys(cause.message for cause in causes))),
        next_step=" ".join(dict.fromkeys(cause.next_step for cause in causes if cause.next_step)),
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
        _by_hand("Write the value out and run kubefix again, or convert", scope.rule),
        scope.position_of(doubt.node),
    )


def _by_hand(what: str, rule: Rule) -> str:
    return f"{what} by hand: see `kubefix rules show {rule.id}`."
