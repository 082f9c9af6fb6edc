"""Migrates one object that stands in code, where names, references and later changes matter too."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import NamedTuple

from kubefix.engine.engine import Context, Engine, Migration
from kubefix.engine.objects import api_of
from kubefix.engine.routes import Route
from kubefix.engine.scope import Role
from kubefix.findings import Remark, Safety
from kubefix.hosts.code.inline import InlineManifest
from kubefix.hosts.code.runtime import runtime_changes
from kubefix.plan.documents import withheld
from kubefix.syntax.code.parsed import OBJECT_KEYS, Constant, ParsedCode
from kubefix.tree.nodes import SPREAD, Collection, Mapping, Node, Opaque, Scalar, entries_of, same, text_at

_REFERENCE_KEYS = {*OBJECT_KEYS, "name", "namespace", "uid", "controller", "blockOwnerDeletion", "fieldPath"}


class Blocker(NamedTuple):
    """Why the objects of one apiVersion must stay as they are."""

    cause: str
    next_step: str


class ConstantChange(NamedTuple):
    """An object needs another value from a constant."""

    constant: Constant
    value: str


class Converter(NamedTuple):
    code: ParsedCode
    blockers: dict[str, Blocker]
    bodies: set[tuple[str, str]]  # the APIs of the file's whole objects
    changed: set[ConstantChange]  # where a constant does not change, its use gets a literal

    def migrate(self, inline: InlineManifest, engine: Engine, written: Mapping, context: Context) -> Migration:
        constants = inline.constants(self.code, written)
        node = written
        for key, constant in constants.items():
            if isinstance(name := node.get(key), Opaque):
                node = node.with_field(key, name.with_sample(Scalar(constant.value)))
        context = self._context(inline, node, engine.router.route(*api_of(node)), context)
        migration = engine.migrate(node, context)
        if migration.node is node:
            migration = replace(self._explained(engine, node, migration), node=written)
        elif blocker := self._blocker(engine, inline, node, migration.node, context):
            migration = withheld(written, migration, *blocker)
        else:
            migration = replace(migration, node=self._spelled(migration.node, constants))
        remarks = (replace(remark, position=inline.document.locate(remark.position)) for remark in migration.remarks)
        return replace(migration, remarks=tuple(remarks))

    def _spelled(self, node: Mapping, constants: dict[str, Constant]) -> Mapping:
        for key, constant in constants.items():
            value = text_at(node, key) or ""
            if value != constant.value and ConstantChange(constant, value) not in self.changed:
                node = node.with_field(key, Scalar(value))
        return node

    def _context(self, inline: InlineManifest, node: Mapping, route: Route | None, context: Context) -> Context:
        if route and route.destination and inline.caveat and (caveat := inline.caveat(node, route)):
            return replace(context, caveat=caveat)
        if is_body(node) or context.role is not Role.UNKNOWN:
            return context
        is_reference = node.entry("name") and {entry.key for entry in node.entries} <= _REFERENCE_KEYS
        is_call = self.code.text[inline.span[1] - 1] == ")"
        is_for_body = is_call and is_lookup(node) and api_of(node) in self.bodies
        if is_reference or is_for_body or not (route and route.rule and route.rule.steps):
            return replace(context, role=Role.PATCH)
        message = "This only names the API, so the code around it may still build or read the old fields."
        return replace(context, role=Role.PATCH, caveat=Remark("", Safety.UNSAFE, message, "Check that code."))

    def _blocker(
        self, engine: Engine, inline: InlineManifest, old: Mapping, new: Mapping, context: Context
    ) -> Blocker | None:
        if inline.blocker and (cause := inline.blocker(old, new)):
            return Blocker(cause, "Convert the two together, by hand.")
        for change in runtime_changes(self.code, inline, old):
            varied = change.apply(old)
            result = engine.migrate(varied, context) if isinstance(varied, Mapping) else None
            if result is None or result.doubt or not same(result.node, change.apply(new)):
                return Blocker(change.cause, "")
        api_version = text_at(old, "apiVersion") or ""
        return self.blockers.get(api_version) if api_version != text_at(new, "apiVersion") else None

    def _explained(self, engine: Engine, node: Mapping, migration: Migration) -> Migration:
        """Adds what only code makes hard about an object that stays."""
        route, entry = migration.route, node.entry("apiVersion")
        if route and route.sets_aside and route.rule:
            headline, *rest = migration.remarks
            step = (
                "kubefix moves no object out of code: remove it, or apply it only to older clusters and mark it "
                f"with the comment `kubefix: target={route.rule.set_aside_for}`."
            )
            return replace(migration, remarks=(replace(headline, next_step=f"{step} {headline.next_step}"), *rest))
        kind = text_at(node, "kind")
        if entry and kind and isinstance(entry.value, Opaque) and entry.value.sample is None:
            for api_version in self._possible_values(entry.value):
                if (route := engine.router.route(api_version, kind)) and route.remark.safety is not Safety.NOTE:
                    remark = _undecided(route, entry.start, "This expression may give that apiVersion.")
                    return replace(migration, remarks=(replace(remark, subject=kind),))
        if entry and kind is None:
            kinds = (kind for api_version, kind in engine.catalog.apis if api_version == text_at(entry.value))
            routes = [engine.router.route(text_at(entry.value) or "", kind) for kind in kinds]
            if routes and all(route and route.remark.safety is not Safety.NOTE for route in routes) and routes[0]:
                return replace(migration, remarks=(_undecided(routes[0], entry.start, "The kind is an expression."),))
        return migration

    def _possible_values(self, expression: Opaque) -> list[str]:
        """The strings in an expression, and in each line that sets the name which it ends with."""
        name = re.findall(r"\w+", expression.text)[-1:]
        pattern = rf"""\b{name[0]}["']?\s*(?::[^=\n]*=|[:=]|\{{[^{{}}]*\bdefault\s*=)(.*)""" if name else "$^"
        texts = [expression.text, *re.findall(pattern, self.code.text)]
        return [value for text in texts for value in re.findall(r"[\w.-]+/v\d\w*", text)]


def is_body(node: Node) -> bool:
    """Whether this is an object, and more than the name of one."""
    return any(e.key in ("metadata", "spec", SPREAD) or isinstance(e.value, Collection) for e in entries_of(node))


def is_lookup(node: Mapping) -> bool:
    return {entry.key for entry in node.entries if entry.parsed} == OBJECT_KEYS == {entry.key for entry in node.entries}


def _undecided(route: Route, position: int, cause: str) -> Remark:
    return replace(
        route.remark,
        safety=Safety.MANUAL,
        message=f"{route.remark.message} {cause}",
        next_step="Write the name out and run kubefix again, or excuse the object with `kubefix: ignore`.",
        position=position,
    )
