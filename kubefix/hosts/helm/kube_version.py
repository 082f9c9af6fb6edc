"""Finds and repairs the version tests that pick an old API on EKS and GKE, whose versions have a suffix."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from kubefix.findings import CHART, Finding, Remark, Safety, Severity
from kubefix.hosts.helm.chart import Chart
from kubefix.hosts.helm.renderings import DocumentRef, Rendering
from kubefix.syntax.template.functions import with_pre_releases
from kubefix.syntax.template.origins import Code, origins
from kubefix.syntax.text import Edit
from kubefix.workspace.source import Source

_SUFFIX = "-eks-1"
_MAY_MISREAD = re.compile(r'semverCompare(?!\s+"[<>=^~ ]*[\d.]+-0")|\.Minor\b')
_COMPARISON = re.compile(r'semverCompare\s+["`]([^"`]*)["`]\s*([$.][\w.]*|\([^)]*\))?')
_PLUS = "There .Capabilities.KubeVersion.Minor may end in a plus, which `int` reads as 0."
_PRE_RELEASE = "Helm takes that for a pre-release, which fails every `semverCompare` range without `-0`."


def repair_ranges(plain: Rendering, sources: dict[Path, Source]) -> tuple[dict[Path, str], list[Finding]]:
    """New texts for a chart, and a finding for each document that only a suffix makes outdated."""
    chart, suffixed = plain.chart, plain.with_release(suffix=_SUFFIX)
    repaired, findings = set[tuple[Path, Edit]](), []
    paths = {ref.path for ref in plain.refs if plain.engine.router.is_on(CHART)}
    suspects = {path for path in paths if _may_misread(chart, path)}
    for ref in plain.refs:
        if ref.path not in suspects or (old := _outdated(plain, suffixed, ref)) is None:
            continue
        branches = plain.plan(ref).branches
        # All of the document counts, since its body must follow its apiVersion.
        start = min([branches.start, *(block.start for block in branches.blocks)])
        code = origins(Code(branches.mask.template, start, branches.end), chart.definitions)
        ranges = {edit for each in code for edit in _ranges(chart, each)}
        after = plain.edited(chart.texts_with(ranges)).with_release(suffix=_SUFFIX)
        is_certain = all(path in sources for path, _ in ranges) and not _outdated(plain, after, ref)
        repaired |= ranges if is_certain else set()
        cause = _PLUS if not ranges and any(".Minor" in each.text for each in code) else _PRE_RELEASE
        own = [edit.start for path, edit in ranges if path == ref.path]
        position = min(min(own, default=branches.start + old.position), len(sources[ref.path].text))
        findings.append(sources[ref.path].finding(replace(_remark(chart, old, cause, is_certain), position=position)))
    return chart.texts_with(repaired), findings


def _may_misread(chart: Chart, path: Path) -> bool:
    whole = Code(chart.template(path), 0, len(chart.text(path)))
    return any(_MAY_MISREAD.search(each.text) for each in origins(whole, chart.definitions))


def _outdated(plain: Rendering, suffixed: Rendering, ref: DocumentRef) -> Remark | None:
    known = {remark.rule for remark in plain.plan(ref).open_remarks}
    return next((remark for remark in suffixed.plan(ref).open_remarks if remark.rule not in known), None)


def _remark(chart: Chart, outdated: Remark, cause: str, is_fixed: bool) -> Remark:
    versions = [each.server_version for each in chart.catalog.listings if each.server_version]
    own = next((version for version in versions if "-" in version.partition("+")[0]), None)
    where = f"The cluster's version, {own}, has a suffix." if own else "On EKS and GKE the version has a suffix."
    advice = "IfTest .Capabilities.KubeVersion.Version with `semverCompare`, and end each bound with `-0`: >=1.21-0."
    return replace(
        outdated,
        rule=CHART,
        safety=Safety.SAFE if is_fixed else Safety.MANUAL,
        message=f"{where} {cause} So an old branch is rendered: {outdated.message}",
        next_step="" if is_fixed else advice,
        severity=Severity.DEPRECATED if versions and not own else outdated.severity,
        fixed=is_fixed,
        needs="",
    )


def _ranges(chart: Chart, code: Code) -> Iterator[tuple[Path, Edit]]:
    """Adds `-0` to those that test the cluster's version, and not an image's."""
    template = code.template
    for call in _COMPARISON.finditer(template.text, code.start, code.end):
        span = call.span(2) if call[2] else (template.text.rfind("{{", 0, call.start()), call.start())  # it is piped
        version = origins(Code(template, *span), chart.definitions)
        if (new := with_pre_releases(call[1])) != call[1] and any("KubeVersion" in each.text for each in version):
            yield template.path, Edit(*call.span(1), new)
