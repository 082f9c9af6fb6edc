"""Groups files into units of work: those that must be read, and changed, together."""

import re
from functools import partial

from kubefix.engine.engine import Engine
from kubefix.plan.aside import Shelf
from kubefix.plan.code import code_units
from kubefix.plan.kustomize.layout import Layout, absolute
from kubefix.plan.kustomize.rendered import PostRenderer, post_rendered
from kubefix.plan.manifests import plan_manifest
from kubefix.plan.model import Outcome, Source, Unreadable, unreadable
from kubefix.plan.templates.layout import find_charts
from kubefix.plan.unit import Unit
from kubefix.plan.walk import Found

_MANIFEST = re.compile(r"\.(json|j2|jinja2?|tftpl|ya?ml(\.(tpl|tmpl|gotmpl|template|in|envsubst))?)\Z", re.IGNORECASE)


def find_units(found: Found) -> list[Unit]:
    charts = find_charts(found.files)
    layout = Layout(found.files)
    units = [
        Unit(partial(_plan_chart, layout.post_renderers(chart)), tuple(files), chart)
        for chart, files in charts.sources.items()
    ] + code_units(found)
    claimed = {*charts.payloads, *(path for unit in units for path in unit.files)}
    trees = layout.trees()
    given = {absolute(path): path for path in found.files if path not in claimed} if trees else {}
    units += (Unit(_plan_tree, tuple(given[path] for path in tree.files if path in given), tree) for tree in trees)
    claimed.update(path for unit in units for path in unit.files)
    unclaimed = [path for path in found.files if path not in claimed] if claimed else found.files
    return units + [Unit(_plan_file, (p,)) for p in unclaimed if _MANIFEST.search(p.name) or p in found.named]


# Most runs meet no chart or no kustomization, and need not import their planners.
def _plan_chart(renderers: list[PostRenderer], engine: Engine, unit: Unit, shelf: Shelf) -> Outcome:
    from kubefix.plan.templates.helm import plan_chart

    return post_rendered(engine, plan_chart(engine, unit), renderers)


def _plan_tree(engine: Engine, unit: Unit, shelf: Shelf) -> Outcome:
    from kubefix.plan.kustomize.tree import plan_tree

    return plan_tree(engine, unit, shelf)


def _plan_file(engine: Engine, unit: Unit, shelf: Shelf) -> Outcome:
    try:
        return plan_manifest(engine, Source.read(unit.files[0]), shelf)
    except Unreadable as error:
        return unreadable(unit.files[0], str(error))
