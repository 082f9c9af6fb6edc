"""Moves a script's client classes and the bodies that it passes to them, or says what each method becomes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import libcst as cst

from kubefix.engine.engine import Context, Engine, Role
from kubefix.engine.routes import Route
from kubefix.findings import PYTHON_CLIENT, Remark, Safety, Severity
from kubefix.hosts.code.conversion import Hold
from kubefix.hosts.code.editing import CodeFile
from kubefix.hosts.code.sites import Site, excusable
from kubefix.hosts.code.surroundings import Surroundings
from kubefix.hosts.scripts.calls import old_calls
from kubefix.hosts.scripts.classes import api_class
from kubefix.hosts.scripts.client.library import client_class, least_client
from kubefix.hosts.scripts.client.parts import find_part
from kubefix.hosts.scripts.client.renaming import renamed
from kubefix.hosts.scripts.client.uses import Group, Uses
from kubefix.plan.model import Proposal
from kubefix.rulebook.model import all_steps, as_tuple
from kubefix.syntax.code.assembled import AssembledDocument
from kubefix.syntax.code.names import snake_case
from kubefix.syntax.code.python import Python, last_name
from kubefix.syntax.code.reader import Reader
from kubefix.syntax.document import ParseError, Unwritable
from kubefix.workspace.source import Source


class ClientMigration:
    def __init__(self, engine: Engine, source: Source, code: Reader) -> None:
        assert isinstance(code, Python)
        self.engine, self.source, self.code = engine, source, code
        self._edited = code  # as the objects' fixes leave it
        self.groups = list(Uses(engine, code).groups.values())

    def prepare(self, code: Reader, sites: list[Site]) -> list[Site]:
        """Adds the bodies whose class or call tells their API, and gathers each from its variables."""
        assert isinstance(code, Python)
        bodies: list[Site] = []
        for group in self.groups if code is self.code else Uses(self.engine, code).groups.values():
            for body, kind in group.bodies.items():
                if (span := code.span(body)) in code.mappings:
                    implied = {"apiVersion": group.api_version, "kind": kind}
                    context = Context(group.roles.get(body, Role.UNKNOWN))
                    bodies.append(Site(AssembledDocument(code, code.read(body), implied, find_part), span, context))
        taken = {site.span for site in bodies}
        return sorted([site for site in sites if site.span not in taken] + bodies, key=lambda site: site.span[0])

    def finish(self, file: CodeFile, around: Surroundings) -> Proposal:
        holds = old_calls(file, self.source, around, {group.api_version for group in self.groups})
        file.hold(holds)
        stuck: dict[str, str] = {}
        for group in self.groups:
            hold = holds.get(group.api_version)
            if cause := hold.cause if hold else next(self._causes(group, file, around), ""):
                stuck[group.api_version] = cause
        step = "Change the classes and the object together, by hand."
        file.hold(dict.fromkeys(stuck, Hold("It goes with client classes that must stay.", step)))
        moving = [group for group in self.groups if group.api_version not in stuck]
        findings = file.findings(self.source)
        if moving:  # the lines of one object are not the whole of its fix
            findings = [replace(finding, replacement=None) for finding in findings]
        for group in self.groups:
            findings += map(self.source.finding, self._remarks(group, stuck.get(group.api_version, "")))
        return Proposal(findings, self.source.change(self._text(file, moving)))

    def _text(self, file: CodeFile, groups: list[Group]) -> str:
        names = {old: new for group in groups for old, new in group.names.items() if new}
        text = file.text()
        if names and text != self._edited.text:
            self._edited = Python(text)
        return renamed(self._edited, names) if names else text

    def _causes(self, group: Group, file: CodeFile, around: Surroundings) -> Iterator[str]:
        """The reasons for which a group cannot move."""
        if not any(remark.fixed for remark in self._remarks(group, "")):
            yield "It is excused."
        for position, what in sorted((*group.obstacles, *self._leftovers(group, file))):
            yield f"Line {self.source.line_of(position)} {what}."
        methods = re.compile(
            rf"\.(?:create|replace|patch)_(?:namespaced_)?(?:{'|'.join(map(snake_case, group.routes))})\b"
        )
        if group.names:
            for path, text in around.linked(self.source):
                if methods.search(text) and not re.search(r"V\d\w*Api\b", text):
                    yield f"{path.as_posix()} may use its API object too."
        if None in group.names.values():
            yield "The target serves no successor."
        for site, old, visit in file.visits():
            if old == group.api_version and visit.migration.node is visit.before:
                route, remarks = visit.migration.route, visit.migration.remarks
                why = remarks[0].message.removeprefix(route.remark.message) if route and remarks else ""
                yield f"The object on line {self.source.line_of(site.span[0])} stays.{why}"
        visited = {site.span for site, _, _ in file.visits()}
        for site in (site for site in file.sites if site.span not in visited):
            if site.span in map(self.code.span, group.bodies):
                yield f"The object on line {self.source.line_of(site.span[0])} is excused."
        if not group.methods and not group.bodies:
            yield "The file does not show how these classes are used."
        try:
            self._text(file, [group])
        except (Unwritable, ParseError) as error:
            yield f"The shapes differ: {error}."

    def _leftovers(self, group: Group, file: CodeFile) -> Iterator[tuple[int, str]]:
        """Code outside the objects that names the old API, or touches a field which the new one lacks."""
        code = self.code
        fields = {name for route in group.routes.values() for name in _gone_fields(route)}
        spans = [site.span for site in file.sites]
        for node, parent in code.parents.items():
            is_key = isinstance(parent, cst.Index)
            if isinstance(node, cst.Attribute) and node.attr.value in fields and last_name(node.value) != "self":
                is_argument = last_name(node.value) in ("args", "options", "config", "settings")
                yield from [] if is_argument else [(code.span(node)[0], f"uses the old field {node.attr.value}")]
            elif isinstance(node, cst.SimpleString) and not isinstance(parent, cst.Expr):
                start, text = code.span(node)[0], node.raw_value
                is_assigned = isinstance(parent, cst.Assign) and not isinstance(parent.targets[0].target, cst.Name)
                if any(first <= start < last for first, last in spans):
                    continue
                if is_key and snake_case(text) in fields:
                    yield start, f"uses the old field {text}"
                elif any(name in text for name in group.names) or (is_assigned and text == group.api_version):
                    yield start, "names the old API in a string"

    def _remarks(self, group: Group, cause: str) -> list[Remark]:
        return excusable(self.engine, self.code, group.position, partial(_remark, group, cause))


def _gone_fields(route: Route) -> Iterator[str]:
    """The last key of each path that a rule moves or drops, as an attribute."""
    for step in all_steps(route.rule.steps if route.rule else ()):
        paths = [step.argument["from"]] if step.verb == "move" else as_tuple(step.argument) * (step.verb == "drop")
        yield from (snake_case(re.split(r"\W+", path.rstrip("[]"))[-1]) for path in paths if path != "spec.selector")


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
