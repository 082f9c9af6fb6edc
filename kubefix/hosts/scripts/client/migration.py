"""Moves a script's client classes and the bodies that it passes to them, or says what each method becomes."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache, partial

import libcst as cst

from kubefix.engine.engine import Context, Engine
from kubefix.engine.scope import Role
from kubefix.findings import PYTHON_CLIENT, Remark, Safety, Severity
from kubefix.hosts.code.conversion import Blocker
from kubefix.hosts.code.editing import CodeRewrite
from kubefix.hosts.code.inline import InlineManifest, excusable
from kubefix.hosts.scripts.calls import gone_fields, old_calls
from kubefix.hosts.scripts.classes import api_class
from kubefix.hosts.scripts.client.flow import flow_of
from kubefix.hosts.scripts.client.library import client_class, least_client
from kubefix.hosts.scripts.client.renaming import renamed
from kubefix.hosts.scripts.client.uses import Group, groups_of
from kubefix.hosts.scripts.imports import Imports
from kubefix.plan.model import Proposal
from kubefix.syntax.braces import Span
from kubefix.syntax.code.assembled import AssembledDocument
from kubefix.syntax.code.names import snake_case
from kubefix.syntax.code.parsed import ParsedCode
from kubefix.syntax.code.python import Python, last_name
from kubefix.syntax.document import ParseError, Unwritable
from kubefix.workspace.source import Source

_WITH_CLASSES = Blocker(
    "It goes with client classes that must stay.", "Change the classes and the object together, by hand."
)
_NO_OBJECTS = ("self", "args", "options", "config", "settings")
_parse = lru_cache(maxsize=1)(Python)


def with_bodies(engine: Engine, code: ParsedCode, manifests: list[InlineManifest]) -> list[InlineManifest]:
    """Adds the bodies whose class or call tells their API, and gathers each from its variables."""
    assert isinstance(code, Python)
    bodies: dict[Span, InlineManifest] = {}
    for group in groups_of(engine, code):
        for body, kind in group.bodies.items():
            if (span := code.span(body)) in code.mappings:
                implied = {"apiVersion": group.api_version, "kind": kind}
                document = AssembledDocument(code, code.read(body), implied, flow_of(code).part)
                bodies[span] = InlineManifest(document, span, Context(group.roles.get(body, Role.UNKNOWN)))
    return sorted([*(each for each in manifests if each.span not in bodies), *bodies.values()], key=lambda m: m.span[0])


def migrate_client(
    engine: Engine, source: Source, rewrite: Callable[[dict[str, Blocker]], CodeRewrite], imports: Imports
) -> Proposal:
    file = rewrite({})
    groups = groups_of(engine, file.code)
    blockers = old_calls(engine, file, source, imports, {group.api_version for group in groups})
    file = rewrite(blockers) if blockers else file
    causes = {api_version: blocker.cause for api_version, blocker in blockers.items()}
    for group in groups:
        causes.setdefault(group.api_version, next(_causes(engine, source, group, file, imports), ""))
    if stuck := {api_version for api_version, cause in causes.items() if cause} - blockers.keys():
        file = rewrite(dict.fromkeys(stuck, _WITH_CLASSES) | blockers)
    moving = [group for group in groups if not causes[group.api_version]]
    remarks = (remark for group in groups for remark in _remarks(engine, file.code, group, causes[group.api_version]))
    findings = [*file.findings(source, bool(moving)), *map(source.finding, remarks)]
    return Proposal(findings, source.change(_renamed(file, moving)))


def _renamed(file: CodeRewrite, groups: list[Group]) -> str:
    names = {old: new for group in groups for old, new in group.names.items() if new}
    if not names:
        return file.text
    return renamed(
        file.code if isinstance(file.code, Python) and file.text == file.code.text else _parse(file.text), names
    )


def _causes(engine: Engine, source: Source, group: Group, file: CodeRewrite, imports: Imports) -> Iterator[str]:
    """The reasons for which a group cannot move."""
    assert isinstance(file.code, Python)
    if not any(remark.fixed for remark in _remarks(engine, file.code, group, "")):
        yield "It is excused."
    spans = [inline.span for inline, _ in file.rewrites]
    for position, what in sorted((*group.obstacles, *_leftovers(file.code, group, spans))):
        yield f"Line {source.line_of(position)} {what}."
    methods = rf"\.(?:create|replace|patch)_(?:namespaced_)?(?:{'|'.join(map(snake_case, group.routes))})\b"
    for path, text in imports.linked(source) if group.names else ():
        if re.search(methods, text) and not re.search(r"V\d\w*Api\b", text):
            yield f"{path.as_posix()} may use its API object too."
    if None in group.names.values():
        yield "The target serves no successor."
    for inline, old, visit in file.visits():
        if old == group.api_version and visit.migration.node is visit.before:
            route, remarks = visit.migration.route, visit.migration.remarks
            why = remarks[0].message.removeprefix(route.remark.message) if route and remarks else ""
            yield f"The object on line {source.line_of(inline.span[0])} stays.{why}"
    for inline, rewrite in file.rewrites:
        if not rewrite.visits and inline.span in map(file.code.span, group.bodies):
            yield f"The object on line {source.line_of(inline.span[0])} is excused."
    if not group.methods and not group.bodies:
        yield "The file does not show how these classes are used."
    try:
        _renamed(file, [group])
    except (Unwritable, ParseError) as error:
        yield f"The shapes differ: {error}."


def _leftovers(code: Python, group: Group, objects: list[Span]) -> Iterator[tuple[int, str]]:
    """Code outside the objects that names the old API, or touches a field which the new one lacks."""
    fields = {name for route in group.routes.values() for name in gone_fields(route)}
    for node, parent in code.parents.items():
        if isinstance(node, cst.Attribute) and node.attr.value in fields and last_name(node.value) not in _NO_OBJECTS:
            yield code.span(node)[0], f"uses the old field {node.attr.value}"
        elif isinstance(node, cst.SimpleString) and not isinstance(parent, cst.Expr):
            start, text = code.span(node)[0], node.raw_value
            is_assigned = isinstance(parent, cst.Assign) and not isinstance(parent.targets[0].target, cst.Name)
            if any(first <= start < last for first, last in objects):
                continue
            if isinstance(parent, cst.Index) and snake_case(text) in fields:
                yield start, f"uses the old field {text}"
            elif any(name in text for name in group.names) or (is_assigned and text == group.api_version):
                yield start, "names the old API in a string"


def _remarks(engine: Engine, code: ParsedCode, group: Group, cause: str) -> list[Remark]:
    return excusable(engine, code, group.position, partial(_remark, group, cause))


def _remark(group: Group, cause: str, engine: Engine) -> Remark | None:
    routes = [route for kind in group.routes if (route := engine.router.route(group.api_version, kind))]
    if not routes:
        return None
    news = [new for new in group.names.values() if new]
    moving = [route for route in routes if route.destination]
    least = least_client(moving, news) if moving else None
    version = f"It needs version {least} or later of the Python client: require kubernetes>={least}." if least else ""
    first = max(routes, key=lambda route: route.remark.severity is Severity.REMOVED).remark
    remark = replace(first, rule=PYTHON_CLIENT, position=group.position, subject=", ".join(group.routes))
    if not cause:
        changes = ", ".join(f"{old} becomes {new}" for old, new in group.names.items())
        return replace(remark, safety=Safety.SAFE, fixed=True, message=f"{first.message} {changes}.", next_step=version)
    is_note = all(route.remark.safety is Safety.NOTE for route in routes)
    return replace(
        remark,
        safety=Safety.NOTE if is_note else Safety.MANUAL,
        message=f"{first.message} The client's classes for it stay. {cause}",
        next_step=" ".join(dict.fromkeys(filter(None, (*_by_hand(group), version)))),
    )


def _by_hand(group: Group) -> Iterator[str]:
    for name, _, _, route in group.methods:
        successor = api_class(route.destination) if route and route.destination else ""
        is_there = successor and hasattr(client_class(successor), name)
        yield f"Call {successor}.{name}." if is_there else f"{name} has no successor."
    for kind, route in group.routes.items():
        if route.destination and not group.methods:
            yield f"The methods for {kind} are in {api_class(route.destination)}."
    yield from (f"{old} becomes {new}." for old, new in group.names.items() if new and not old.endswith("Api"))
    for route in group.routes.values():
        has_steps = route.destination and route.rule and route.rule.steps
        yield f"For the fields, see `kubefix rules show {route.remark.rule}`." if has_steps else route.remark.next_step
