"""Reports the APIs that a template may render where kubefix gets no object to run its rules on."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from kubefix.engine.engine import Engine
from kubefix.findings import CHART, Remark, Safety, Severity
from kubefix.hosts.helm.branches import Branches, Variant
from kubefix.hosts.helm.chart import Chart
from kubefix.plan.causes import with_cause
from kubefix.syntax.template.evaluate import Evaluator
from kubefix.syntax.template.origins import INCLUDED, Code, origins
from kubefix.tree.nodes import Mapping, Opaque, text_at

_RENDER = "Render it, and pipe the result to `kubefix check -`."
_API = r"[a-z][\w.-]*/v\d\w*"
_VERSION = re.compile(rf"""(?m)(?:^[ -]*apiVersion:[ \t]*|"apiVersion"(?::|\s)\s*)["']?({_API})""")
_KIND = re.compile(r"""\bkind"?[: ]\s*["']?([A-Z]\w+)""")
_NO_USE = re.compile(r'(?s)/\*.*?\*/|\bHas\s+"[^"]*"')


def unknown_names(branches: Branches, variants: list[Variant]) -> list[Remark]:
    """For an apiVersion or a kind that cannot be worked out. Only a note, if nothing outdated can come of it."""
    engine = branches.engine
    for root in (variant.root for variant in variants if engine.router.is_on(CHART)):
        if not isinstance(root, Mapping) or (version := root.get("apiVersion")) is None:
            continue
        api_version, kind = text_at(version), text_at(root, "kind")
        if isinstance(version, Opaque) and not api_version and (remark := _unknown_version(branches, version, kind)):
            return [replace(remark, position=version.start)]
        if api_version and not kind and branches.defaults.chart and (remark := _outdated(engine, api_version, [])):
            return [replace(_manual(remark, "kubefix cannot work out the kind."), position=version.start)]
    return []


def _unknown_version(branches: Branches, version: Opaque, kind: str | None) -> Remark | None:
    engine, chart = branches.engine, branches.defaults.chart
    if kind and not any(engine.router.route(api.api_version, kind) for api in engine.book.apis if api.kind == kind):
        return None
    unknown = f"kubefix cannot work out the apiVersion of this {kind or 'object'}"
    expression = Code(branches.mask.template, branches.start + version.start, branches.start + version.end)
    text = _NO_USE.sub("", " ".join(each.text for each in origins(expression, chart.definitions if chart else {})))
    missing = [name for name in INCLUDED.findall(text) if chart and name not in chart.definitions]
    for path in re.findall(r"\.Values\.([\w.]+)", text):
        text += f" {chart and text_at(chart.value(tuple(path.split('.'))))}"
    for name in re.findall(_API, text) + _completions(engine, text, kind):
        if remark := _outdated(engine, name, [kind] if kind else []):
            return _manual(remark, f"{unknown}, and it may be that.")
    if kind and missing:
        advice = "Run `helm dependency build`, and then kubefix again."
        return Remark(CHART, Safety.MANUAL, f"{unknown}: no chart here defines {missing[0]}.", advice, subject=kind)
    return Remark(CHART, Safety.NOTE, f"{unknown}, and so did not check it.", _RENDER) if kind else None


def _completions(engine: Engine, text: str, kind: str | None) -> list[str]:
    """The kind's APIs for each version that stands without its group."""
    versions = set(re.findall(r"(?<![\w/])v\d+(?:alpha|beta)\d+", text))
    names = (api.api_version for api in engine.book.apis if api.kind == kind)
    return [name for name in names if name.rpartition("/")[2] in versions]


def may_be_outdated(branches: Branches, variants: list[Variant]) -> bool:
    """Whether the branches that could not be read may hold anything to fix. Helm itself may read them well."""
    code, evaluator = Code(branches.mask.template, branches.start, branches.end), branches.mask.evaluator
    if not variants and (evaluator is None or re.search(r"apiVersion:\s*\S*\{\{", code.text)):
        return True
    found = _named(branches.engine, code, evaluator)
    return any(not any(code.template.reaches(each.position, v.view.choices) for v in variants) for each in found)


def left_out(branches: Branches) -> list[Remark]:
    """For a document with no branch that the target takes. Its object would go without an error."""
    text, router = branches.mask.text, branches.engine.router
    for version in _VERSION.finditer(text, branches.start, branches.end):
        for kind in _KIND.findall(text, branches.start, branches.end):
            route = router.route(version[1], kind) if router.is_on(CHART) and not branches.error else None
            if route and route.destination and len(re.findall(rf"(?m)^kind: *\W?{kind}\b", text)) == 1:
                message = f"This {kind} is on {version[1]}, and its conditions leave it out for the target."
                step = f"Unless another template gives one, write it for {route.destination} and change the conditions."
                return [Remark(CHART, Safety.NOTE, message, step, version.start(1) - branches.start)]
    return []


def fragments(engine: Engine, chart: Chart, path: Path) -> Iterator[Remark]:
    """For objects that a template builds with `dict`, or of which a named template prints a part."""
    if "apiVersion" not in chart.text(path) or not engine.router.is_on(CHART):
        return
    template = chart.template(path)
    parts = [Code(template, block.start, block.end) for block in template.definitions.values()]
    parts = [part for part in parts if "\nkind:" not in part.text]
    parts += (Code(template, each.start, each.end) for each in template.actions if '"apiVersion"' in each.code)
    found = {remark.position: remark for part in reversed(parts) for remark in _named(engine, part, chart.evaluator)}
    yield from (_manual(remark, "The template puts this object together from parts.") for remark in found.values())


def _named(engine: Engine, code: Code, evaluator: Evaluator | None) -> Iterator[Remark]:
    """Each outdated apiVersion in some code that is no comment, and that the target may reach."""
    template, kinds = code.template, _KIND.findall(code.text)
    for version in _VERSION.finditer(template.text, code.start, code.end):
        position = version.start(1)
        is_comment = any(position < a.end and a.code[:2] == "/*" for a in template.actions_in(0, position)[-1:])
        is_skipped = evaluator and template.skips(position, partial(evaluator.decided, template))
        if not is_comment and not is_skipped and (remark := _outdated(engine, version[1], kinds)):
            yield replace(remark, position=position)


def _outdated(engine: Engine, api_version: str, kinds: list[str]) -> Remark | None:
    """With no kind to go by, every kind of the version must be outdated."""
    served = [api.kind for api in engine.book.apis if api.api_version == api_version]
    routes = [engine.router.route(api_version, kind) for kind in [each for each in kinds if each in served] or served]
    remarks = [route.remark for route in routes if route and route.remark.safety is not Safety.NOTE]
    if not remarks or (not set(kinds) & set(served) and len(remarks) < len(routes)):
        return None
    remark = min(remarks, key=lambda remark: remark.severity is not Severity.REMOVED)
    if set(kinds) & set(served):
        return remark
    return replace(remark, rule=CHART, message=f"{api_version} is {remark.severity}.", needs="")


def _manual(remark: Remark, cause: str) -> Remark:
    return with_cause(remark, cause, Safety.MANUAL, f"Make the change by hand. {_RENDER}")
