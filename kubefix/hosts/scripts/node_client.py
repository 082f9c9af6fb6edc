"""Moves the classes of @kubernetes/client-node. Those of one file move together with its objects, or not at all."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from kubefix.catalog.apis import version_of
from kubefix.engine.engine import Engine
from kubefix.findings import Remark, Safety
from kubefix.hosts.code.editing import CodeRewrite
from kubefix.hosts.code.inline import InlineManifest, excusable
from kubefix.hosts.embedded.moves import has_same_fields
from kubefix.hosts.scripts.calls import gone_fields, old_calls, outside_objects
from kubefix.hosts.scripts.classes import API_CLASS, TypedClass, api_class, built_in, class_remark
from kubefix.hosts.scripts.constructs.names import with_tidy_imports
from kubefix.hosts.scripts.imports import Imports
from kubefix.plan.causes import with_cause
from kubefix.plan.model import Proposal
from kubefix.syntax.code.names import MODEL_CLASS, camel_case
from kubefix.syntax.code.parsed import ParsedCode
from kubefix.syntax.document import Unwritable
from kubefix.workspace.source import Source

PACKAGE = "@kubernetes/client-node"
_NAME = re.compile(r"\b(?:[A-Z][a-z]+)*V\d+(?:alpha|beta)\d+[A-Z]\w*")
_METHOD = r"(\w*)[\s!?]*\.([a-z]+)(?:Collection)?(?:Namespaced)?%s(?:Status|Scale|ForAllNamespaces)?\("
_CAVEAT = Remark(
    "",
    Safety.UNSAFE,
    "The client's classes change with it.",
    f"Use a version of {PACKAGE} that has the new classes, and check the objects that other files pass to them.",
)
Find = Callable[[ParsedCode], list[InlineManifest]]


def client_classes(engine: Engine, code: ParsedCode) -> Iterator[TypedClass]:
    """The API classes, each for the kinds whose methods the file calls, or for one whose fields stay the same."""
    for match in API_CLASS.finditer(code.text):
        is_import = re.search(r"\bimport\b[^;=()]*$", code.text[max(0, match.start() - 500) : match.start()])
        if (is_import and " from " not in is_import[0]) or code.is_comment(match.start()):
            continue
        apis = built_in(engine, match[2], match[1])
        called = [api for api in apis if _verbs(code.text, match[0], api.kind)]
        for api in called or apis[:1] * all(has_same_fields(each.api_version, each.kind, "") for each in apis):
            yield TypedClass(match.span(), f"{match[0]} for {api.kind}", api, "{Group}{Version}Api")


def _verbs(text: str, name: str, kind: str) -> set[str]:
    """Of the methods for a kind, except those of a variable that holds another class."""
    made = re.findall(r"(\w+)\s*[=:]\s*[\w.]*\bmakeApiClient\(\s*(?:\w+\.)?(\w+)", text)
    others = {variable for variable, _ in made} - {variable for variable, each in made if each == name}
    calls = re.findall(rf"\b{_METHOD % kind}", text) if kind in text else ()
    return {verb for variable, verb in calls if variable not in others}


def migrate_node_client(
    engine: Engine,
    source: Source,
    code: ParsedCode,
    find: Find,
    rewrite: Callable[[Find], CodeRewrite],
    imports: Imports,
) -> Proposal | None:
    """None if nothing is to move. Raises `Unwritable`."""
    classes = list(client_classes(engine, code))
    uses, names = _uses(engine, code, classes)
    sources = {each.api.api_version for each in uses}

    def with_caveat(parsed: ParsedCode) -> list[InlineManifest]:
        found = ((each, each.api_of(parsed, each.document.root)[0]) for each in find(parsed))
        return [replace(each, caveat=lambda *_: _CAVEAT) if old in sources else each for each, old in found]

    shown = [each for each in classes if each in uses] or uses[:1]
    remarks = [r for each in shown for r in excusable(engine, code, each.span[0], partial(_remark, each))]
    if not remarks:
        return None
    file = rewrite(with_caveat)
    _check(engine, source, file, uses, imports)
    bodies = [visit.migration for _, old, visit in file.visits() if old in sources and visit.migration.route]
    headlines = [*remarks, *(remark for each in bodies for remark in each.remarks[:1])]
    states = {(each.safety, each.fixed) for each in headlines}
    if len(headlines) != len(shown) + len(bodies) or states not in ({(Safety.UNSAFE, True)}, {(Safety.UNSAFE, False)}):
        raise Unwritable("it goes with an object or a class that stays")
    text = file.text
    if remarks[0].fixed:
        edited = type(code)(text)
        text = _NAME.sub(lambda name: name[0] if edited.is_comment(name.start()) else names.get(name[0], name[0]), text)
        text = with_tidy_imports(text)
    return Proposal([*file.findings(source, True), *map(source.finding, remarks)], source.change(text))


def _uses(engine: Engine, code: ParsedCode, classes: list[TypedClass]) -> tuple[list[TypedClass], dict[str, str]]:
    """Those of the outdated classes and models, and their new names."""
    uses: list[TypedClass] = []
    names: dict[str, str] = {}
    for name, match in {m[0]: m for m in _NAME.finditer(code.text) if not code.is_comment(m.start())}.items():
        own = [each for each in classes if each.name.startswith(f"{name} ")]
        if not (parts := API_CLASS.fullmatch(name) or MODEL_CLASS.fullmatch(name)):
            continue
        apis, model = built_in(engine, parts[2], parts[1]), "" if parts.re is API_CLASS else parts[3]
        if fitting := [api for api in apis if api.kind in model]:
            own = [TypedClass(match.span(), name, max(fitting, key=lambda api: len(api.kind)), f"{{Version}}{model}")]
        routes = [engine.router.route(each.api.api_version, each.api.kind) for each in own]
        if not any(routes if own else (engine.router.route(api.api_version, api.kind) for api in apis)):
            continue
        destinations = {route.destination if route else "" for route in routes}
        if len(destinations) != 1 or not (destination := destinations.pop()):
            raise Unwritable(f"{name} has no one successor")
        names[name] = version_of(destination).capitalize() + model if model else api_class(destination)
        uses += own
    return uses, names


def _check(engine: Engine, source: Source, file: CodeRewrite, uses: list[TypedClass], imports: Imports) -> None:
    """Raises `Unwritable` where other code still needs the old API."""
    texts = [outside_objects(file), *imports.texts(source)]
    everything, bodies = "\n".join(texts), {inline.api_of(file.code, v.before) for inline, _, v in file.visits()}
    for blocker in old_calls(engine, file, source, imports, {each.api.api_version for each in uses}).values():
        raise Unwritable(blocker.cause[0].lower() + blocker.cause[1:-1])
    for typed in uses:
        api_version, kind = typed.api.api_version, typed.api.kind
        if re.search(rf"""["'`/]{re.escape(api_version)}\b""", everything):
            raise Unwritable(f"other code names {api_version}")
        if has_same_fields(api_version, kind, file.code.text + everything):
            continue
        route = engine.router.route(api_version, kind)
        for field in map(camel_case, gone_fields(route) if route else ()):
            if re.search(rf"[.\"']{field}\b|\b{field}\s*[:,}}]", everything):
                raise Unwritable(f"other code uses the field {field}, which moves")
        verbs = _verbs(everything, typed.name.split()[0], kind)
        if not any(kind == each for _, each in bodies) and (not verbs or verbs & {"create", "replace", "patch"}):
            raise Unwritable(f"its fields differ, and the file does not show the {kind}")


def _remark(typed: TypedClass, engine: Engine) -> Remark | None:
    """An unsafe fix keeps the ID of its rule, by which the user accepts the objects too."""
    route, remark = engine.router.route(typed.api.api_version, typed.api.kind), class_remark(typed, engine)
    if not route or not remark or not engine.router.is_on(remark.rule) or remark.safety is Safety.NOTE:
        return None
    remark = with_cause(remark, "The new API has other classes.", Safety.UNSAFE, _CAVEAT.next_step)
    remark = replace(remark, rule=route.remark.rule)
    return replace(remark, fixed=engine.accepts(remark))
