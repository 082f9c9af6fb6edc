"""Checks a packed subchart, which cannot be edited, as its parent's values render it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from kubefix.engine.engine import Engine
from kubefix.findings import Finding, Safety
from kubefix.hosts.helm.archives import unpack
from kubefix.hosts.helm.callers import is_included
from kubefix.hosts.helm.chart import Chart, handed_down, value_at
from kubefix.hosts.helm.document import DocumentPlan
from kubefix.hosts.helm.layout import CHART_FILE
from kubefix.hosts.helm.releases import overrides_of
from kubefix.hosts.helm.renderings import Rendering
from kubefix.hosts.helm.unresolved import fragments
from kubefix.hosts.manifests.files import plan_manifest
from kubefix.plan.model import unreadable_remark
from kubefix.syntax.document import ParseError
from kubefix.workspace.source import Source
from kubefix.workspace.workspace import Workspace

_ADVICE = "Update the dependency in Chart.yaml, turn the object off in the values, or use kubefix as a post-renderer."


def check_packed(engine: Engine, parent: Chart, archive: Path) -> Iterator[Finding]:
    """Raises `Unreadable`."""
    chart = parent.edited(parent.packed | unpack(parent.workspace, archive), archive)
    releases = [{}, *(each.values for each in overrides_of(engine, parent))]
    said = set()
    for finding in _check(engine, parent, chart, releases):
        place = f"{Path(finding.path).relative_to(archive).as_posix()}:{finding.line}"
        if finding.safety is not Safety.NOTE and (place, finding.rule) not in said:
            said.add((place, finding.rule))
            message = f"{finding.message} It stands in a packed subchart, at {place}."
            moved = replace(finding, path=archive.as_posix(), line=1, column=1, replacement=None)
            yield replace(moved, safety=Safety.MANUAL, fixed=False, message=message, next_step=_ADVICE)


def _check(engine: Engine, parent: Chart, chart: Chart, above: list[dict[str, Any]]) -> Iterator[Finding]:
    names = parent.names_for(chart)
    given = (handed_down(values, name) for name in names for values in above if _is_enabled(parent, name, values))
    releases = list({repr(values): values for values in given}.values())
    if not releases:
        return
    rendering = Rendering(engine, chart, [])
    renderings = [rendering.with_release(values) for values in releases]
    for path, text in chart.texts.items():
        if path.name == CHART_FILE and path.parents[1] == chart.folder / "charts":
            yield from _check(engine, chart, chart.edited({}, path.parent), releases)
        elif path.is_relative_to(chart.folder / "crds"):
            yield from plan_manifest(engine, Source(path, text.encode()), Workspace()).findings
        elif path.is_relative_to(chart.folder / "templates") and path.name != "NOTES.txt":
            source = Source(path, text.encode())
            try:
                yield from map(source.finding, fragments(engine, chart, path))
                for each in renderings:
                    refs = (ref for found in each.documents_in(path) for ref in found)
                    plans = (each.plan(r) for r in refs if not r.definition or is_included(chart, r.definition))
                    for plan in filter(partial(_is_rendered, each.chart), plans):
                        yield from plan.findings(source)
            except ParseError as error:
                yield source.finding(unreadable_remark(str(error), error.position))


def _is_enabled(parent: Chart, name: str, values: dict[str, Any]) -> bool:
    """By the `condition` of the dependency."""
    merged = parent.with_release(values).values
    entry = next((each for each in parent.dependencies if each.get("alias", each.get("name")) == name), {})
    answers = (value_at(merged, tuple(path.strip().split("."))) for path in str(entry.get("condition")).split(","))
    return next((answer for answer in answers if isinstance(answer, bool)), True)


def _is_rendered(chart: Chart, plan: DocumentPlan) -> bool:
    """What the values turn off is no finding: nobody here could fix it."""
    branches, template = plan.branches, plan.branches.mask.template
    kinds = re.compile("(?m)^kind:").finditer(branches.mask.text, branches.start, branches.end)
    return not all(template.skips(kind.start(), partial(chart.evaluator.by_default, template)) for kind in kinds)
