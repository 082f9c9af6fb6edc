"""Typed classes for outdated APIs: Pulumi's, cdk8s's, cdktf's and the JavaScript client's."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from kubefix.catalog.apis import KUBERNETES, LATEST, Api, group_of, version_of
from kubefix.engine.engine import Engine
from kubefix.engine.routes import Route
from kubefix.findings import TYPED_CLASS, Remark
from kubefix.hosts.code.bound import bound_to
from kubefix.hosts.code.tables import table
from kubefix.syntax.braces import Span
from kubefix.syntax.code.names import snake_case
from kubefix.syntax.code.parsed import ParsedCode

PULUMI, CDK8S = "Pulumi", "cdk8s"
_VERSION = r"v\d+(?:alpha|beta)\d+"
_PULUMI = re.compile(rf"\b([a-z]+)\.({_VERSION})\.([A-Z]\w*?)(Patch|List)?(?=\s*(?:\(|\.get\())")
_PULUMI_MODULE = re.compile(rf"pulumi[/_]kubernetes[/.]([a-z]+)[/.]({_VERSION})\b")
_CDK8S = re.compile(r"\bKube([A-Z]\w*?)(List)?(V\d+(?:Alpha|Beta)\d+)(?=\s*(?:\(|\.manifest\())")
# Imports under which the calls do not show their API.
_PULUMI_GROUP = re.compile(r"pulumi[/_]kubernetes[/.]([a-z]+)(?:[\"']|\s+import\b)")
_CDK8S_ALIAS = re.compile(r"\bKube([A-Z]\w*?)(V\d+(?:Alpha|Beta)\d+)(?= as \w)")
_CDKTF = re.compile(r"(?:providers?[-_/]|imports\.)kubernetes\b(?:[/.](?:lib/)?([a-z][a-z0-9_-]*))?")
_UNPREFIXED = re.compile(r"\b([A-Z]\w*?)(V\d+(?:Alpha|Beta)\d+)(?=\()")  # cdk8s-plus, and early cdk8s
API_CLASS = re.compile(r"\b((?:[A-Z][a-z]+)+?)(V\d+(?:alpha|beta)\d+)Api\b")
_PATTERNS = (_PULUMI, _PULUMI_MODULE, _PULUMI_GROUP, _CDK8S, _CDK8S_ALIAS, _CDKTF, _UNPREFIXED, API_CLASS)
HINT = re.compile("|".join(each.pattern for each in _PATTERNS))


class TypedClass(NamedTuple):
    span: Span
    name: str
    api: Api
    pattern: str  # its successor's name, with the fields of `successor`
    library: str = ""  # if kubefix converts its classes


def label_of(api_version: str) -> str:
    """What code generators call a group."""
    return group_of(api_version).partition(".")[0] or "core"


def built_in(engine: Engine, version: str, label: str = "", kind: str = "") -> list[Api]:
    """The built-in APIs that fit, those that lasted longest first."""
    apis = (api for api in engine.catalog.apis.values() if api.project == KUBERNETES and api.use != "config")
    fitting = (api for api in apis if version_of(api.api_version) == version.lower() and kind in ("", api.kind))
    named = [api for api in fitting if not label or label.lower() in _labels(api.api_version)]
    return sorted(named, key=lambda api: (api.removed or LATEST, api.introduced or LATEST), reverse=True)


def _labels(api_version: str) -> tuple[str, str]:
    return label_of(api_version), group_of(api_version).removesuffix(".k8s.io").replace(".", "")


def typed_classes(engine: Engine, code: ParsedCode) -> list[TypedClass]:
    found = (each for each in dict.fromkeys(_candidates(engine, code.text)) if not code.is_comment(each.span[0]))
    found = (each for each in found if not (each.library and code.is_string(each.span[0])))
    return [each for each in found if not code.text.endswith("class ", 0, each.span[0])]


def _candidates(engine: Engine, text: str) -> Iterator[TypedClass]:
    for match in _PULUMI.finditer(text):
        for api in built_in(engine, match[2], match[1], match[3]):
            library = "" if _is_from_other_library(text, match.start()) else PULUMI
            yield TypedClass(match.span(), match[0], api, "{label}.{version}.{kind}" + (match[4] or ""), library)
    for match in _PULUMI_MODULE.finditer(text):
        imported = _imported(text, match)
        for api in built_in(engine, match[2], match[1]):
            names = "|".join((api.kind, *_aliases(text, api.kind)))
            for use in re.finditer(rf"(?:\b(\w+)\.)?\b({names})(?=\s*\()", text):
                if (use[1] or use[2]) in imported or (not use[1] and imported == ["*"]):
                    name = f"{match[1]}.{match[2]}.{api.kind}"
                    yield TypedClass(use.span(2), name, api, "{label}.{version}.{kind}", PULUMI)
    for match in _PULUMI_GROUP.finditer(text):
        for use in re.finditer(rf"\b({_VERSION})\.([A-Z]\w*)\(", text):
            is_whole = _PULUMI.match(text, use.start() - len(match[1]) - 1)
            for api in () if is_whole else built_in(engine, use[1], match[1], use[2]):
                yield TypedClass(use.span(2), f"{match[1]}.{use[1]}.{api.kind}", api, "{label}.{version}.{kind}")
    for match in _CDK8S_ALIAS.finditer(text):
        for api in built_in(engine, match[2], kind=match[1])[:1]:
            for use in re.finditer(rf"(?<![\w.])(?:{'|'.join(_aliases(text, match[0]))})(?=\s*\()", text):
                yield TypedClass(use.span(), match[0], api, "Kube{kind}{suffix}", CDK8S)
    for match in _UNPREFIXED.finditer(text) if re.search(r"cdk8s|imports[/.]k8s", text) else ():
        for api in built_in(engine, match[2], kind=match[1])[:1]:
            yield TypedClass(match.span(), match[0], api, "{kind}{suffix}")
    for match in _CDK8S.finditer(text):
        for api in built_in(engine, match[3], kind=match[1])[:1]:
            yield TypedClass(match.span(), match[0], api, "Kube{kind}" + (match[2] or "") + "{suffix}", CDK8S)
    for name, span in _cdktf_types(text).items():
        row = table("terraform-resources").get("kubernetes_" + re.sub("^data_kubernetes_", "", name))
        is_bound = row and re.search(rf"\b(?:{row['only_with'].replace(' ', '|')})\b", text)
        if row and is_bound and (known := engine.catalog.api(row["api"], row["kind"])):
            yield TypedClass(span, row["type"], known, row["successor"])


def _cdktf_types(text: str) -> dict[str, Span]:
    """The provider's modules that a file imports, and the classes that it takes from the whole package."""
    found = {match[1].replace("-", "_"): match.span() for match in _CDKTF.finditer(text) if match[1]}
    for match in (match for match in _CDKTF.finditer(text) if not match[1]):
        imported = _imported(text, match)
        for use in re.finditer(r"\b(\w+\.)*([A-Z]\w*)(?=\(\s*(?:this|self|scope|stack)\b)", text):
            if use[0].split(".")[0] in imported:
                found.setdefault(snake_case(use[2]).replace("_beta", "beta"), use.span())
    return found


def _aliases(text: str, name: str) -> list[str]:
    return re.findall(rf"(?<![\w.]){name} as (\w+)", text)


def _is_from_other_library(text: str, position: int) -> bool:
    """Others, such as jkcfg, name their classes as Pulumi does."""
    root = re.search(r"(\w+)[\w.]*\.\Z", text[max(0, position - 100) : position])
    source = re.search(rf"""\b{root[1]}\s*(?:from\s*|=\s*require\()["']([^"']+)""", text) if root else None
    return source is not None and re.match(r"@(?!pulumi)[\w-]+/kubernetes\b", source[1]) is not None


def _imported(text: str, module: re.Match[str]) -> list[str]:
    """The names that the statement around a module's path brings in."""
    if "/" in module[0] or text.startswith(("'", '"'), module.end()):
        names = re.split(r"\b(?:import|const|let|var)\b", text[max(0, module.start() - 2000) : module.start()])[-1]
    else:
        after = re.compile(r"[\w.]*\s+(?:import|as)\s+(\([^)]*|.*)").match(text, module.end())
        names = after[1] if after else ""
    return re.findall(r"[\w*]+", names)


def class_remark(typed: TypedClass, engine: Engine) -> Remark | None:
    route = engine.router.route(typed.api.api_version, typed.api.kind)
    if route is None:
        return None
    remark = bound_to(route, TYPED_CLASS, typed.name, typed.api.kind, typed.span[0])
    if not route.destination or not route.rule:
        return remark
    fields = f" Its fields differ: see `kubefix rules show {route.rule.id}`." if route.rule.steps else ""
    state = " Check in the preview or the plan that the object is not deleted and created again."
    return replace(remark, next_step=f"Use {successor(typed, route)}.{fields}{state * ('Api' not in typed.pattern)}")


def api_class(api_version: str) -> str:
    """What the generated clients call the class with an API's methods."""
    group = group_of(api_version).removesuffix(".k8s.io") or "core"
    return group.title().replace(".", "") + version_of(api_version).capitalize() + "Api"


def successor(typed: TypedClass, route: Route) -> str:
    version = version_of(route.destination)
    if typed.pattern.endswith("Api"):
        return api_class(route.destination)
    suffix = "" if version == "v1" else version.title()
    names = {"label": label_of(route.destination), "version": version, "Version": version.capitalize()}
    return typed.pattern.format(**names, kind=route.kind, suffix=suffix)
