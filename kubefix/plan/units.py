"""Groups files into units of work: those that must be read, and changed, together."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from kubefix.engine.engine import Engine
from kubefix.hosts.manifests.split import Shelf
from kubefix.hosts.code import code_units
from kubefix.hosts.kustomize.layout import Layout, absolute
from kubefix.hosts.kustomize.rendered import PostRenderer, post_rendered
from kubefix.hosts.manifests.files import plan_manifest
from kubefix.plan.model import Proposal, Source, Unreadable, unreadable
from kubefix.plan.search.files import is_searched, read_text, with_search
from kubefix.hosts.helm.layout import find_charts
from kubefix.plan.unit import Unit
from kubefix.workspace.walk import Found

Planner = Callable[[Engine, Unit, Shelf], Proposal]
_MANIFEST = re.compile(r"\.(json|j2|jinja2?|tftpl|ya?ml(\.(tpl|tmpl|gotmpl|template|in|envsubst))?)\Z", re.IGNORECASE)


def find_units(found: Found) -> list[Unit]:
    charts = find_charts(found.files)
    layout = Layout(found.files)
    units = [
        Unit(partial(_plan_chart, layout.post_renderers(chart)), tuple(files), chart)
        for chart, files in charts.sources.items()
    ]
    units += (replace(unit, planner=partial(_plan_and_search, unit.planner)) for unit in code_units(found))
    claimed = {*charts.payloads, *(path for unit in units for path in unit.files)}
    trees = layout.trees()
    given = {absolute(path): path for path in found.files if path not in claimed} if trees else {}
    units += (Unit(_plan_tree, tuple(given[path] for path in tree.files if path in given), tree) for tree in trees)
    claimed.update(path for unit in units for path in unit.files)
    unclaimed = [path for path in found.files if path not in claimed] if claimed else found.files
    for path in unclaimed:
        if _MANIFEST.search(path.name) or path in found.named:
            units.append(Unit(_plan_file, (path,)))
        elif is_searched(path):
            units.append(Unit(_search_file, (path,)))
    return units


def _plan_and_search(planner: Planner, engine: Engine, unit: Unit, shelf: Shelf) -> Proposal:
    return with_search(engine, planner(engine, unit, shelf), _texts(unit.files))


def _texts(paths: Iterable[Path]) -> Iterator[Source]:
    for path in paths:
        with suppress(Unreadable):  # its host has said so
            yield read_text(path)


# Most runs meet no chart or no kustomization, and need not import their planners.
def _plan_chart(renderers: list[PostRenderer], engine: Engine, unit: Unit, shelf: Shelf) -> Proposal:
    from kubefix.hosts.helm.helm import plan_chart

    # A template may keep an old API for old clusters, which only its chart can tell.
    templates = (unit.details / "templates").resolve()
    values = (path for path in unit.files if not path.resolve().is_relative_to(templates))
    return with_search(engine, post_rendered(engine, plan_chart(engine, unit), renderers), _texts(values))


def _plan_tree(engine: Engine, unit: Unit, shelf: Shelf) -> Proposal:
    from kubefix.hosts.kustomize.tree import plan_tree

    return with_search(engine, plan_tree(engine, unit, shelf), _texts(unit.files), unit.files)


def _plan_file(engine: Engine, unit: Unit, shelf: Shelf) -> Proposal:
    try:
        source = Source.read(unit.files[0])
        return with_search(engine, plan_manifest(engine, source, shelf), [source])
    except Unreadable as error:
        return unreadable(unit.files[0], str(error))


def _search_file(engine: Engine, unit: Unit, shelf: Shelf) -> Proposal:
    try:
        return with_search(engine, Proposal(), [read_text(unit.files[0])])
    except Unreadable as error:
        return unreadable(unit.files[0], str(error))
