"""Plans one file of TypeScript, JavaScript or Python."""

from __future__ import annotations

import re
from functools import partial
from pathlib import Path

from kubefix.engine.engine import Engine
from kubefix.hosts.code.editing import CodeFile
from kubefix.hosts.code.generated import point_to_source
from kubefix.hosts.code.loaders import pulumi_caveat
from kubefix.hosts.code.sites import Site, enclosing_call, excusable, is_suspect
from kubefix.hosts.code.surroundings import Surroundings
from kubefix.hosts.scripts import classes
from kubefix.hosts.scripts.calls import old_calls
from kubefix.plan.model import Proposal, unreadable_remark
from kubefix.plan.search.bindings import is_binding
from kubefix.syntax.code.reader import Reader
from kubefix.syntax.document import ParseError
from kubefix.workspace.source import Source
from kubefix.workspace.workspace import Workspace

_OLD_VERSION = re.compile(r"[vV]\d+(?:[aA]lpha|[bB]eta)\d")
_OLD_MODEL = re.compile(r"V\d+(?:alpha|beta)\d+[A-Z]")
_PULUMI_OBJECT = re.compile(r"\b(?:CustomResource|ConfigGroup)\s*$")


def plan_script(around: Surroundings, engine: Engine, workspace: Workspace, files: tuple[Path, ...]) -> Proposal:
    source = workspace.read(files[0])
    has_objects = ("apiVersion" in source.text or "api_version" in source.text) and "kind" in source.text
    if not (has_objects or _has_classes(source)) or is_binding(source):
        return Proposal()
    try:
        reader = _language(source)(source.text)
    except ParseError as error:
        is_reported = is_suspect(engine, source.text) or _has_classes(source)
        return Proposal([source.finding(unreadable_remark(str(error), error.position))] if is_reported else [])
    return point_to_source(engine, source, _plan(engine, source, reader, around), around)


def _is_python(source: Source) -> bool:
    return source.path.suffix.lower() == ".py"


def _has_classes(source: Source) -> bool:
    text = source.text
    is_kubernetes = "kubernetes" in text
    has_hint = (is_kubernetes or _OLD_VERSION.search(text)) and classes.HINT.search(text)
    return bool(has_hint or (is_kubernetes and _is_python(source) and _OLD_MODEL.search(text)))


def _language(source: Source) -> type[Reader]:
    if _is_python(source):
        from kubefix.syntax.code.python import Python

        return Python
    from kubefix.syntax.code.typescript import TypeScript

    return TypeScript


def _plan(engine: Engine, source: Source, reader: Reader, around: Surroundings) -> Proposal:
    def is_used_elsewhere(name: str) -> bool:
        """Python exports every name of a module."""
        imported = re.compile(
            rf"\b(?:import\b[^\n(]*(?:\([^)]*)?|{re.escape(source.path.stem)}\.)\b{re.escape(name)}\b"
        )
        return _is_python(source) and any(imported.search(text) for _, text in around.linked(source))

    typed = classes.typed_classes(engine, reader)
    if _is_python(source) and _OLD_MODEL.search(source.text):
        from kubefix.hosts.scripts.client.migration import ClientMigration

        client = ClientMigration(engine, source, reader)
        file = CodeFile(engine, reader, lambda r, s: client.prepare(r, _untyped(engine, r, s)), is_used_elsewhere)
        outcome = client.finish(file, around)
    else:
        typed += classes.client_classes(engine, reader)
        file = CodeFile(engine, reader, partial(_untyped, engine), is_used_elsewhere)
        file.hold(old_calls(file, source, around, set()))
        outcome = Proposal(file.findings(source), source.change(file.text()))
    for each in typed:
        remarks = excusable(engine, reader, each.span[0], partial(classes.class_remark, each))
        outcome.findings += map(source.finding, remarks)
    return outcome


def _untyped(engine: Engine, reader: Reader, sites: list[Site]) -> list[Site]:
    """The arguments of a typed class belong to its API, whatever they say. Pulumi keeps the other objects in state."""
    ends = {each.span[1] for each in classes.typed_classes(engine, reader)}

    def is_typed(site: Site) -> bool:
        call = enclosing_call(reader.text, site.span[0])
        return bool(call and call[1] in ends) or reader.text.find("(", *site.span) in ends

    for site in sites if "pulumi" in reader.text else ():
        call = enclosing_call(reader.text, site.span[0])
        name = reader.text[slice(*call)] if call else ""
        if _PULUMI_OBJECT.search(name) or _PULUMI_OBJECT.search(reader.text[slice(*site.span)].partition("(")[0]):
            site.caveat = lambda _, route: pulumi_caveat(route)
    return [site for site in sites if not (ends and is_typed(site))]
