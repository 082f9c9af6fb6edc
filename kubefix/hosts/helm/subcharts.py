"""Checks a packed subchart, which cannot be edited, as its parent's values render it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from kubefix.engine.engine import Engine
from kubefix.findings import Finding, Remark, Safety
from kubefix.hosts.helm.archives import unpack
from kubefix.hosts.helm.chart import VALUES_FILE, Chart, handed_down, value_at
from kubefix.hosts.helm.layout import CHART_FILE, renders_objects
from kubefix.hosts.helm.releases import overrides_of
from kubefix.hosts.helm.renderings import Address, Rendering
from kubefix.hosts.helm.unread import fragments
from kubefix.hosts.manifests.files import plan_manifest
from kubefix.plan.model import unreadable_remark
from kubefix.syntax.document import ParseError
from kubefix.syntax.template.expressions import Unknown
from kubefix.syntax.template.structure import Branch
from kubefix.tree.nodes import plain
from kubefix.workspace.source import Source
from kubefix.workspace.workspace import Workspace

_ADVICE = "Update the dependency in Chart.yaml, turn the object off in the values, or use kubefix as a post-renderer."


def check_packed(engine: Engine, parent: Chart, archive: Path) -> Iterator[Finding]:
    """Raises `Unreadable`."""
    texts = unpack(archive)
    document = parent.document(parent.folder / VALUES_FILE)
    own = plain(document.root) if document else {}
    releases = [own if isinstance(own, dict) else {}, *(each.values for each in overrides_of(engine, parent))]
    said = set()
    for finding in _check(engine, parent, Chart(archive, parent.catalog, parent.packed | texts), releases):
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
    rendering = Rendering(engine, chart)
    renderings = [rendering.released(values) for values in releases]
    for path, text in chart.texts.items():
        if path.name == CHART_FILE and path.parents[1] == chart.folder / "charts":
            yield from _check(engine, chart, Chart(path.parent, chart.catalog, chart.texts), releases)
        elif path.is_relative_to(chart.folder / "crds"):
            yield from plan_manifest(engine, Source(path, text.encode()), Workspace()).findings
        elif path.is_relative_to(chart.folder / "templates") and renders_objects(path, text):
            source = Source(path, text.encode())
            try:
                yield from map(source.finding, fragments(engine, chart, chart.template(path)))
                for each in renderings:
                    for address in each.addresses(path):
                        yield from map(source.finding, _rendered(each, address))
            except ParseError as error:
                yield source.finding(unreadable_remark(str(error), error.position))


def _is_enabled(parent: Chart, name: str, values: dict[str, Any]) -> bool:
    """By the `condition` of the dependency."""
    merged = parent.released(values).evaluator.root["Values"]
    entry = next((each for each in parent.dependencies if each.get("alias", each.get("name")) == name), {})
    answers = (value_at(merged, tuple(path.strip().split("."))) for path in str(entry.get("condition")).split(","))
    return next((answer for answer in answers if isinstance(answer, bool)), True)


def _rendered(rendering: Rendering, address: Address) -> Iterator[Remark]:
    """What the values turn off is no finding: nobody here could fix it."""
    sampler, start, end = rendering.place(address)
    template = sampler.mask.template

    def is_off(branch: Branch, own: Branch) -> bool:
        with suppress(Unknown):
            return bool(rendering.chart.evaluator.value(template, branch.action)) is not (branch is own)
        return False

    kind = sampler.mask.text.find("kind:", start, end)
    around = template.around(max(kind, start)) if sampler.mask.text.count("\nkind:", start, end) < 2 else []
    if not any(is_off(b, own) for block, own in around for b in block.branches[: block.branches.index(own) + 1]):
        for remark in rendering.draft(address).open_remarks:
            yield replace(remark, position=start + max(0, remark.position))
