"""Finds and repairs the version tests that pick an old API on EKS and GKE, whose versions have a suffix."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from kubefix.findings import CHART, Finding, Remark, Safety, Severity
from kubefix.hosts.helm.renderings import Address, Rendering
from kubefix.syntax.template.actions import Action
from kubefix.syntax.template.expressions import Call, Expression, Field, Literal, Unknown, parse, within
from kubefix.syntax.template.functions import with_pre_releases
from kubefix.syntax.text import Edit, apply_edits
from kubefix.workspace.source import Source

_SUFFIX = "-eks-1"
_MAY_MISREAD = re.compile(r'semverCompare(?!\s+"[<>=^~ ]*[\d.]+-0")|\.Minor\b')
_PLUS = "There .Capabilities.KubeVersion.Minor may end in a plus, which `int` reads as 0."
_PRE_RELEASE = "Helm takes that for a pre-release, which fails every `semverCompare` range without `-0`."


class Range(NamedTuple):
    path: Path
    edit: Edit
    action: str  # its text


def repair_ranges(
    plain: Rendering, addresses: list[Address], sources: dict[Path, Source]
) -> tuple[dict[Path, str], list[Finding]]:
    """New texts for a chart, and a finding for each document that only a suffix makes outdated."""
    chart = plain.chart
    templates = {template.text for template, _ in chart.definitions.values()} | {chart.text(a.path) for a in addresses}
    if not plain.engine.router.is_on(CHART) or not any(map(_MAY_MISREAD.search, templates)):
        return {}, []
    suffixed = plain.released(suffix=_SUFFIX)
    repaired: set[Range] = set()
    findings = []
    for address in addresses:
        trace = suffixed.trace(address, (a for a in suffixed.actions(address) if a.word or "ersion" in a.code))
        trace.suffixed |= (naming := suffixed.trace(address, plain.naming(address))).suffixed
        is_read = trace.suffixed or "Minor" in trace.keys | naming.keys
        if not is_read or (outdated := _outdated(plain, suffixed, address)) is None:
            continue
        ranges = sorted(set(_ranges(plain, suffixed, address)))
        after = plain.edited(_texts(plain, set(ranges))).released(suffix=_SUFFIX)
        is_certain = all(each.path in sources for each in ranges) and not _outdated(plain, after, address)
        repaired.update(ranges if is_certain else ())
        remark = _remark(plain, outdated, _PRE_RELEASE if trace.suffixed else _PLUS, is_certain)
        source = sources[address.path]
        own = next((each.action for each in ranges if each.path == address.path), "")
        start = plain.place(address)[1]
        position = max(source.text.find(own, start), source.text.find(own)) if own else start + outdated.position
        findings.append(source.finding(replace(remark, position=min(position, len(source.text)))))
    return _texts(plain, repaired), findings


def _outdated(plain: Rendering, suffixed: Rendering, address: Address) -> Remark | None:
    known = {remark.rule for remark in plain.draft(address).open_remarks}
    return next((remark for remark in suffixed.draft(address).open_remarks if remark.rule not in known), None)


def _remark(plain: Rendering, outdated: Remark, cause: str, is_fixed: bool) -> Remark:
    versions = [each.server_version for each in plain.chart.catalog.listings if each.server_version]
    own = next((version for version in versions if "-" in version.partition("+")[0]), None)
    where = f"The cluster's version, {own}, has a suffix." if own else "On EKS and GKE the version has a suffix."
    advice = "Test .Capabilities.KubeVersion.Version with `semverCompare`, and end each bound with `-0`: >=1.21-0."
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


def _ranges(plain: Rendering, suffixed: Rendering, address: Address) -> Iterator[Range]:
    """All that a document tests the cluster's version with, since its body must follow its apiVersion."""
    chart, actions = plain.chart, suffixed.actions(address)
    trace = suffixed.trace(address, actions)
    assignments = (action for action in suffixed.place(address)[0].mask.template.actions if action.code[:1] == "$")
    places = [
        (address.path, action) for action in (*actions, *assignments) if action in actions or _feeds(action, actions)
    ]
    for name in trace.definitions | plain.trace(address, plain.actions(address)).definitions:
        template, block = chart.definitions[name]
        if home := chart.path_of(template):
            places += ((home, action) for action in template.actions if block.start < action.start < block.end)
    for path, action in places:
        text = chart.text(path)[action.start : action.end]
        for old in _cluster_ranges(action, trace.suffixed):
            for quoted in re.finditer(rf'(?<=["`]){re.escape(old)}(?=["`])', text):
                start = action.start + quoted.start()
                if (new := with_pre_releases(old)) != old:
                    yield Range(path, Edit(start, start + len(old), new), text)


def _feeds(assignment: Action, actions: list[Action]) -> bool:
    variable = re.split(r"[\s:=]", assignment.code)[0]
    return any(variable in action.code for action in actions)


def _cluster_ranges(action: Action, versions: set[Expression]) -> Iterator[str]:
    with suppress(Unknown):
        for call in within(parse(action.code).expression):
            match call:
                case Call("semverCompare", (Literal(str(bounds)), version)):
                    fields = (each for each in within(version) if isinstance(each, Field))
                    if version in versions or any("KubeVersion" in field.names for field in fields):
                        yield bounds


def _texts(rendering: Rendering, ranges: set[Range]) -> dict[Path, str]:
    edits = defaultdict(list)
    for path, edit, _ in ranges:
        edits[path].append(edit)
    return {path: apply_edits(rendering.chart.text(path), sorted(each)) for path, each in edits.items()}
