"""Groups files into units of work: those that must be read, and changed, together."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path

from kubefix.engine.engine import Engine
from kubefix.plan.aside import Shelf
from kubefix.plan.code import code_units
from kubefix.plan.kustomize.layout import absolute, find_trees
from kubefix.plan.manifests import plan_manifest
from kubefix.plan.model import Outcome, Source, Unreadable, unreadable
from kubefix.plan.unit import Unit
from kubefix.plan.walk import Found

_MANIFEST = re.compile(r"\.(json|ya?ml(\.(j2|jinja2?|tpl|tmpl|gotmpl|template|in))?|(j2|jinja2?))\Z", re.IGNORECASE)
_VALUES = re.compile(r"(ci/.*|[^/]*values[^/]*)\.ya?ml")


def find_units(found: Found) -> list[Unit]:
    units = [*_chart_units(found), *code_units(found)]
    claimed = {path for unit in units for path in unit.files}
    units += _kustomize_units(found, claimed)
    claimed = {path for unit in units for path in unit.files}
    manifests = (path for path in found.files if _MANIFEST.search(path.name) or path in found.named)
    return units + [Unit(_plan_file, (path,)) for path in manifests if path not in claimed]


def _chart_units(found: Found) -> Iterator[Unit]:
    """A chart's templates, values and packed subcharts. Its `crds/` are plain files."""
    charts: dict[Path, list[Path]] = defaultdict(list)
    homes: dict[Path, Path | None] = {}

    def chart_of(folder: Path) -> Path | None:
        if folder not in homes:
            # Past the top of a relative path, the way up goes on through `..`.
            above = folder.parent if folder.name not in ("", "..") else folder / ".."
            is_top = folder.name in ("", "..") and absolute(folder) == absolute(above)
            homes[folder] = folder if (folder / "Chart.yaml").is_file() else None if is_top else chart_of(above)
        return homes[folder]

    for path in found.files:
        if (chart := chart_of(path.parent)) is not None:
            name = absolute(path).relative_to(absolute(chart)).as_posix()
            if name.startswith("templates/") or _VALUES.fullmatch(name) or re.fullmatch(r"charts/[^/]*\.tgz", name):
                charts[chart].append(path)
            elif _MANIFEST.search(name) and name != "Chart.yaml" and _is_payload(chart, name):
                yield Unit(_plan_nothing, (path,))
    yield from (Unit(_plan_chart, tuple(files), chart) for chart, files in charts.items())


def _is_payload(chart: Path, name: str) -> bool:
    """Whether a chart reads one of its files into a ConfigMap or a Secret, whose data it then is."""
    for path in (chart / "templates").rglob("*.y*ml"):
        with suppress(Unreadable):
            text = Source.read(path).text if path.is_file() else ""
            patterns = (
                re.findall(r'\.Files\.\w+ +"([^"]+)"', text) if re.search(r"kind: *(ConfigMap|Secret)", text) else ()
            )
            if any(fnmatch(name, pattern) for pattern in patterns):
                return True
    return False


def _plan_nothing(engine: Engine, unit: Unit, shelf: Shelf) -> Outcome:
    return Outcome()


def _kustomize_units(found: Found, claimed: set[Path]) -> Iterator[Unit]:
    trees = find_trees(found)
    given = {absolute(path): path for path in found.files if path not in claimed} if trees else {}
    return (Unit(_plan_tree, tuple(given[path] for path in tree if path in given), tree) for tree in trees)


# Most runs meet no chart or no kustomization, and need not import their planners.
def _plan_chart(engine: Engine, unit: Unit, shelf: Shelf) -> Outcome:
    from kubefix.plan.templates.helm import plan_chart

    return plan_chart(engine, unit)


def _plan_tree(engine: Engine, unit: Unit, shelf: Shelf) -> Outcome:
    from kubefix.plan.kustomize.tree import plan_tree

    return plan_tree(engine, unit, shelf)


def _plan_file(engine: Engine, unit: Unit, shelf: Shelf) -> Outcome:
    try:
        return plan_manifest(engine, Source.read(unit.files[0]), shelf)
    except Unreadable as error:
        return unreadable(unit.files[0], str(error))
