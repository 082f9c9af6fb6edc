"""Migrates one object that stands in code, where names, references and later changes matter too."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from kubefix.engine.engine import Context, Engine, Migration, Role
from kubefix.engine.objects import api_of
from kubefix.engine.routes import Route
from kubefix.findings import Remark, Safety
from kubefix.hosts.code.sites import Site
from kubefix.hosts.code.variations import variations
from kubefix.plan.documents import withheld
from kubefix.syntax.code.reader import OBJECT_KEYS, Constant, Reader
from kubefix.tree.nodes import SPREAD, Collection, Mapping, Node, Opaque, Scalar, same, text_at

_NAME = re.compile(r"""(?:["'`]?\$?\{\s*)?([A-Za-z_$][\w$.-]*)(?:\s*\}["'`]?)?""")
_REFERENCE_KEYS = {*OBJECT_KEYS, "name", "namespace", "uid", "controller", "blockOwnerDeletion", "fieldPath"}


class Hold(NamedTuple):
    """Why the objects of one apiVersion must stay as they are."""

    cause: str
    next_step: str


class Renaming(NamedTuple):
    """An object needs another value from a constant."""

    constant: Constant
    value: str


@dataclass
class Converter:
    reader: Reader
    holds: dict[str, Hold] = field(default_factory=dict)
    edited: set[Renaming] = field(default_factory=set)  # the constants that change. Other uses get a literal.
    renamings: dict[tuple[int, int, str], Renaming] = field(default_factory=dict)  # by document, object and key
    bodies: set[tuple[str | None, str | None]] = field(default_factory=set)  # the APIs of the file's whole objects

    def migrate(self, site: Site, engine: Engine, written: Mapping, context: Context) -> Migration:
        constants = dict(self._constants(site, written))
        node = written
        for key, constant in constants.items():
            node = node.with_field(key, _expression(node, key).with_sample(Scalar(constant.value)))
        route = engine.router.route(*api_of(node))
        context = self._context(site, node, route, context)
        migration = engine.migrate(node, context)
        if migration.node is node:
            migration = replace(self._explained(engine, site, node, migration), node=written)
        elif hold := self._objection(engine, site, node, migration.node, context):
            migration = withheld(written, migration, *hold)
        else:
            migration = replace(migration, node=self._spelled(site, migration.node, constants))
        remarks = (replace(remark, position=site.document.locate(remark.position)) for remark in migration.remarks)
        return replace(migration, remarks=tuple(remarks))

    def name_of(self, site: Site, node: Mapping) -> tuple[str | None, str | None]:
        """An object's apiVersion and kind."""
        values = {key: constant.value for key, constant in self._constants(site, node)}
        return values.get("apiVersion") or text_at(node, "apiVersion"), values.get("kind") or text_at(node, "kind")

    def _constants(self, site: Site, node: Mapping) -> Iterator[tuple[str, Constant]]:
        for key in sorted(OBJECT_KEYS):
            value = node.get(key)
            name = _NAME.fullmatch(value.text) if isinstance(value, Opaque) else None
            if name and (constant := self.reader.constant(name[1], site.span[0])):
                yield key, constant

    def _spelled(self, site: Site, node: Mapping, constants: dict[str, Constant]) -> Mapping:
        for key, constant in constants.items():
            renaming = Renaming(constant, text_at(node, key) or "")
            if renaming.value != constant.value:
                self.renamings[site.document.start, node.start, key] = renaming
                node = node if renaming in self.edited else node.with_field(key, Scalar(renaming.value))
        return node

    def _context(self, site: Site, node: Mapping, route: Route | None, context: Context) -> Context:
        if route and route.destination and site.caveat and (caveat := site.caveat(node, route)):
            return replace(context, caveat=caveat)
        if is_body(node) or context.role is not Role.UNKNOWN:
            return context
        is_reference = node.entry("name") and {entry.key for entry in node.entries} <= _REFERENCE_KEYS
        is_call = self.reader.text[site.span[1] - 1] == ")"
        is_for_body = is_call and is_lookup(node) and self.name_of(site, node) in self.bodies
        if is_reference or is_for_body or not (route and route.rule and route.rule.steps):
            return replace(context, role=Role.PATCH)
        message = "This only names the API, so the code around it may still build or read the old fields."
        return replace(context, role=Role.PATCH, caveat=Remark("", Safety.UNSAFE, message, "Check that code."))

    def _objection(self, engine: Engine, site: Site, old: Mapping, new: Mapping, context: Context) -> Hold | None:
        for variation in variations(self.reader, site, old):
            varied = variation.apply(old)
            if not isinstance(varied, Mapping) or not _agree(engine.migrate(varied, context), variation.apply(new)):
                return Hold(variation.cause, "")
        api_version = text_at(old, "apiVersion") or ""
        return self.holds.get(api_version) if api_version != text_at(new, "apiVersion") else None

    def _explained(self, engine: Engine, site: Site, node: Mapping, migration: Migration) -> Migration:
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
        texts = [expression.text, *re.findall(pattern, self.reader.text)]
        return [value for text in texts for value in re.findall(r"[\w.-]+/v\d\w*", text)]


def is_body(node: Mapping) -> bool:
    """Whether this is an object, and more than the name of one."""
    return any(
        entry.key in ("metadata", "spec", SPREAD) or isinstance(entry.value, Collection) for entry in node.entries
    )


def is_lookup(node: Mapping) -> bool:
    return {entry.key for entry in node.entries if entry.parsed} == OBJECT_KEYS == {entry.key for entry in node.entries}


def _expression(node: Mapping, key: str) -> Opaque:
    value = node.get(key)
    assert isinstance(value, Opaque)
    return value


def _agree(migration: Migration, expected: Node) -> bool:
    return migration.doubt is None and same(migration.node, expected)


def _undecided(route: Route, position: int, cause: str) -> Remark:
    return replace(
        route.remark,
        safety=Safety.MANUAL,
        message=f"{route.remark.message} {cause}",
        next_step="Write the name out and run kubefix again, or excuse the object with `kubefix: ignore`.",
        position=position,
    )
