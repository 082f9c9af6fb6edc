"""Plans one file of TypeScript, JavaScript or Python."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from kubefix.engine.engine import Engine
from kubefix.findings import Remark
from kubefix.hosts.code.editing import CodeRewrite, rewrite_code
from kubefix.hosts.code.inline import InlineManifest, enclosing_call, excusable, find_manifests, is_suspect
from kubefix.hosts.code.loaders import pulumi_caveat
from kubefix.hosts.scripts import classes
from kubefix.hosts.scripts.calls import old_calls
from kubefix.hosts.scripts.imports import Imports
from kubefix.hosts.scripts.node_client import PACKAGE, Find, client_classes, migrate_node_client
from kubefix.plan.causes import with_cause
from kubefix.plan.model import Proposal, unreadable_remark
from kubefix.plan.search.bindings import is_binding
from kubefix.syntax.code.parsed import ParsedCode
from kubefix.syntax.document import ParseError, Unwritable
from kubefix.workspace.source import Change, Source
from kubefix.workspace.workspace import Workspace, absolute

_OLD_VERSION = re.compile(r"[vV]\d+(?:[aA]lpha|[bB]eta)\d")
_OLD_MODEL = re.compile(r"V\d+(?:alpha|beta)\d+[A-Z]")
_COMPILED_FROM = {".js": ".ts", ".mjs": ".mts", ".cjs": ".cts", ".jsx": ".tsx"}
_CDK8S_BINDINGS = ("k8s.ts", "k8s.d.ts", "k8s.js", "k8s/__init__.py")
_PULUMI_OBJECT = re.compile(r"\b(?:CustomResource|ConfigGroup)\s*$")


def plan_script(imports: Imports, engine: Engine, workspace: Workspace, files: tuple[Path, ...]) -> Proposal:
    source = workspace.read(files[0])
    has_objects = ("apiVersion" in source.text or "api_version" in source.text) and "kind" in source.text
    if not (has_objects or _has_classes(source)) or is_binding(source):
        return Proposal()
    try:
        code = _language(source)(source.text)
    except ParseError as error:
        is_reported = is_suspect(engine, source.text) or _has_classes(source)
        return Proposal([source.finding(unreadable_remark(str(error), error.position))] if is_reported else [])
    proposal = _with_classes(engine, workspace, source, code, imports)
    if (suffix := _COMPILED_FROM.get(source.path.suffix)) and workspace.is_file(
        origin := source.path.with_suffix(suffix)
    ):
        proposal.generated[source.path] = f"Fix {origin.as_posix()}, then generate it again."
    return proposal


def _is_python(source: Source) -> bool:
    return source.path.suffix.lower() == ".py"


def _has_classes(source: Source) -> bool:
    text = source.text
    is_kubernetes = "kubernetes" in text
    has_hint = (is_kubernetes or _OLD_VERSION.search(text)) and classes.HINT.search(text)
    return bool(has_hint or (is_kubernetes and (_is_python(source) or PACKAGE in text) and _OLD_MODEL.search(text)))


def _language(source: Source) -> type[ParsedCode]:
    if _is_python(source):
        from kubefix.syntax.code.python import Python

        return Python
    from kubefix.syntax.code.typescript import TypeScript

    return TypeScript


def _with_classes(engine: Engine, workspace: Workspace, source: Source, code: ParsedCode, imports: Imports) -> Proposal:
    if not (typed := [each for each in classes.typed_classes(engine, code) if each.library]):
        return _plan(engine, source, code, imports, set())
    from kubefix.hosts.scripts.constructs.migration import migrate_classes

    structs = code
    if _is_python(source):
        from kubefix.syntax.code.python_structs import PythonStructs

        structs = PythonStructs(code.text)

    def has_binding(name: str) -> bool:
        paths = (folder / "imports" / each for folder in absolute(source.path).parents for each in _CDK8S_BINDINGS)
        path = next((path for path in paths if workspace.is_file(path)), None)
        return path is not None and re.search(rf"\bclass {name}\b", workspace.text(path)) is not None

    texts = cache(lambda: (code.text, *imports.texts(source)))
    calls, text = migrate_classes(engine, structs, typed, _is_python(source), has_binding, texts)
    proposal = _plan(engine, source, code, imports, {start for call in calls for start in call.parts})
    if changes := source.change(text):
        if proposal.changes:  # the other objects of the file are edited on top of it
            edited = Source(source.path, changes[0].after or b"")
            changes += _with_classes(engine, workspace, edited, type(code)(text), imports).changes
        proposal.changes = [Change(source.path, source.data, changes[-1].after)]
    proposal.findings += (source.finding(remark) for call in calls for remark in call.remarks)
    return proposal


def _plan(engine: Engine, source: Source, code: ParsedCode, imports: Imports, typed_parts: set[int]) -> Proposal:
    def find(parsed: ParsedCode) -> list[InlineManifest]:
        return [each for each in _untyped(engine, parsed) if each.span[0] not in typed_parts]

    def is_used_elsewhere(name: str) -> bool:
        """Python exports every name of a module."""
        imported = re.compile(
            rf"\b(?:import\b[^\n(]*(?:\([^)]*)?|{re.escape(source.path.stem)}\.)\b{re.escape(name)}\b"
        )
        return _is_python(source) and any(imported.search(text) for _, text in imports.linked(source))

    typed = [each for each in classes.typed_classes(engine, code) if not each.library]
    linked = cache(partial(imports.texts, source))
    if _is_python(source) and _OLD_MODEL.search(source.text):
        from kubefix.hosts.scripts.client.migration import migrate_client, with_bodies

        rewrite = partial(
            rewrite_code, engine, code, lambda c: with_bodies(engine, c, find(c)), is_used_elsewhere, linked=linked
        )
        proposal = migrate_client(engine, source, rewrite, imports)
    else:
        rewrite = partial(rewrite_code, engine, code, is_used_elsewhere=is_used_elsewhere, linked=linked)
        proposal = _with_node_client(engine, source, code, find, rewrite, imports)
    proposal.findings += map(source.finding, (*find_manifests(engine, code)[1], *_class_remarks(engine, code, typed)))
    return proposal


def _class_remarks(engine: Engine, code: ParsedCode, typed: Iterable[classes.TypedClass]) -> list[Remark]:
    return [r for each in typed for r in excusable(engine, code, each.span[0], partial(classes.class_remark, each))]


def _with_node_client(
    engine: Engine, source: Source, code: ParsedCode, find: Find, rewrite: Callable[..., CodeRewrite], imports: Imports
) -> Proposal:
    cause = ""
    try:
        plain = partial(rewrite, blockers={})
        if PACKAGE in code.text and (moved := migrate_node_client(engine, source, code, find, plain, imports)):
            return moved
    except Unwritable as error:
        cause = f"kubefix cannot convert it: {error}."
    file = rewrite(find, blockers={})
    file = rewrite(find, blockers=blockers) if (blockers := old_calls(engine, file, source, imports, set())) else file
    left = _class_remarks(engine, code, client_classes(engine, code))
    remarks = (with_cause(each, cause) if cause else each for each in left)
    return Proposal([*file.findings(source), *map(source.finding, remarks)], source.change(file.text))


def _untyped(engine: Engine, code: ParsedCode) -> list[InlineManifest]:
    """The arguments of a typed class belong to its API, whatever they say. Pulumi keeps the other objects in state."""
    ends, found = {each.span[1] for each in classes.typed_classes(engine, code)}, []
    for inline in find_manifests(engine, code)[0]:
        call = enclosing_call(code.text, inline.span[0]) or (0, 0)
        names = code.text[slice(*call)], code.text[slice(*inline.span)].partition("(")[0]
        if call[1] not in ends and code.text.find("(", *inline.span) not in ends:
            is_kept = "pulumi" in code.text and any(map(_PULUMI_OBJECT.search, names))
            found.append(replace(inline, caveat=lambda _, route: pulumi_caveat(route)) if is_kept else inline)
    return found
