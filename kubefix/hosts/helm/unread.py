"""Reports the APIs that a template may render where kubefix gets no object to run its rules on."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from kubefix.engine.engine import Engine
from kubefix.findings import CHART, Remark, Safety, Severity
from kubefix.hosts.helm.chart import Chart
from kubefix.hosts.helm.variants import Explorer, Variant
from kubefix.plan.causes import with_cause
from kubefix.syntax.template.actions import Does
from kubefix.syntax.template.evaluate import Evaluator
from kubefix.syntax.template.masks import blank
from kubefix.syntax.template.structure import Template
from kubefix.tree.nodes import Mapping, Opaque, text_at

_RENDER = "Render it, and pipe the result to `kubefix check -`."
_API = r"[a-z][\w.-]*/v\d\w*"
_VERSION = re.compile(rf"""(?m)(?:^[ -]*apiVersion:[ \t]*|"apiVersion"(?::|\s)\s*)["']?({_API})""")
_KIND = re.compile(r"""\bkind"?[: ]\s*["']?([A-Z]\w+)""")
_INCLUDED = re.compile(r'\b(?:include|template)\s+"([^"]+)"')
_NO_USE = re.compile(r'(?s)/\*.*?\*/|\bHas\s+"[^"]*"')


def unknown_names(explorer: Explorer, variants: list[Variant]) -> list[Remark]:
    """For an apiVersion or a kind that cannot be worked out. Only a note, if nothing outdated can come of it."""
    engine = explorer.engine
    for root in (variant.root for variant in variants if engine.router.is_on(CHART)):
        if not isinstance(root, Mapping) or (version := root.get("apiVersion")) is None:
            continue
        api_version, kind = text_at(version), text_at(root, "kind")
        if isinstance(version, Opaque) and not api_version and (remark := _unknown_version(explorer, version, kind)):
            return [replace(remark, position=version.start)]
        if api_version and not kind and explorer.sampler.chart and (remark := _outdated(engine, api_version, [])):
            return [replace(_manual(remark, "kubefix cannot work out the kind."), position=version.start)]
    return []


def _unknown_version(explorer: Explorer, version: Opaque, kind: str | None) -> Remark | None:
    engine, chart = explorer.engine, explorer.sampler.chart
    if kind and not any(engine.router.route(api.api_version, kind) for api in engine.book.apis if api.kind == kind):
        return None
    unknown = f"kubefix cannot work out the apiVersion of this {kind or 'object'}"
    text, missing = _behind(explorer, version)
    for name in re.findall(_API, text) + _completions(engine, text, kind):
        if remark := _outdated(engine, name, [kind] if kind else []):
            return _manual(remark, f"{unknown}, and it may be that.")
    if kind and chart and missing:
        advice = "Run `helm dependency build`, and then kubefix again."
        return Remark(CHART, Safety.MANUAL, f"{unknown}: no chart here defines {missing[0]}.", advice, subject=kind)
    return Remark(CHART, Safety.NOTE, f"{unknown}, and so did not check it.", _RENDER) if kind else None


def _behind(explorer: Explorer, version: Opaque) -> tuple[str, list[str]]:
    """The code and the values that an expression may draw on, and the named templates that are missing."""
    template, chart = explorer.mask.template, explorer.sampler.chart
    texts = [template.text[explorer.start + version.start : explorer.start + version.end]]
    if "$" in texts[0]:
        texts += (action.code for action in template.actions if action.code.startswith("$"))
    if chart is None:
        return " ".join(texts), []
    seen: dict[str, bool] = {}
    for text in texts:  # grows
        for name in _INCLUDED.findall(text):
            if name not in seen and seen.setdefault(name, name in chart.definitions):
                home, block = chart.definitions[name]
                texts.append(home.text[block.start : block.end])
    code = _NO_USE.sub("", " ".join(texts))
    values = (text_at(chart.value(tuple(path.split(".")))) for path in re.findall(r"\.Values\.([\w.]+)", code))
    return " ".join([code, *filter(None, values)]), [name for name, is_found in seen.items() if not is_found]


def _completions(engine: Engine, text: str, kind: str | None) -> list[str]:
    """The kind's APIs for each version that stands without its group."""
    versions = set(re.findall(r"(?<![\w/])v\d+(?:alpha|beta)\d+", text))
    names = (api.api_version for api in engine.book.apis if api.kind == kind)
    return [name for name in names if name.rpartition("/")[2] in versions]


def unread_version(explorer: Explorer, variants: list[Variant]) -> bool:
    """Whether a branch that could not be read names an outdated API."""
    template = explorer.mask.template
    if not variants and explorer.mask.evaluator is None:
        return False
    found = _named(explorer.engine, template, explorer.mask.evaluator, explorer.start, explorer.end)
    return any(not any(template.reaches(each.position, v.view.choices) for v in variants) for each in found)


def fragments(engine: Engine, chart: Chart, template: Template) -> Iterator[Remark]:
    """For objects that a template builds with `dict`, or of which a named template prints a part."""
    text = template.text
    if "apiVersion" not in text or not engine.router.is_on(CHART):
        return
    definitions = [block for block in template.blocks if block.word == "define"]
    bodies = [block.branches[0] for block in definitions if "apiVersion" in text[block.start : block.end]]
    for part in (template, *(Template(blank(text[: b.action.end]) + text[b.action.end : b.end]) for b in bodies)):
        is_explored = part is template or "\nkind:" in part.text
        code = [a for a in part.actions if '"apiVersion"' in a.code and not a.code.startswith("/*")]
        for start, end in [(a.start, a.end) for a in code] if is_explored else [(0, len(part.text))]:
            if part is not template or not any(block.start < start < block.end for block in definitions):
                for remark in _named(engine, part, chart.evaluator, start, end):
                    yield _manual(remark, "The template puts this object together from parts.")


def _named(engine: Engine, template: Template, evaluator: Evaluator | None, start: int, end: int) -> Iterator[Remark]:
    """Each outdated apiVersion in some text that is no comment, and that the target may reach."""
    comments = [a for a in template.actions if a.does is Does.NOTHING and a.code.startswith("/*")]
    kinds = _KIND.findall(template.text, start, end)
    for version in _VERSION.finditer(template.text, start, end):
        position = version.start(1)
        is_unused = any(a.start < position < a.end for a in comments) or _is_shut_out(template, evaluator, position)
        if not is_unused and (remark := _outdated(engine, version[1], kinds)):
            yield replace(remark, position=position)


def _is_shut_out(template: Template, evaluator: Evaluator | None, position: int) -> bool:
    for block, own in template.around(position):
        for branch in block.branches[: block.branches.index(own) + 1]:
            if evaluator and branch.condition and evaluator.decided(template, branch.action) is (branch is not own):
                return True
    return False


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
