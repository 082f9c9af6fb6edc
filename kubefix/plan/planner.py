"""Makes the plan for a run, on all cores where that pays."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from traceback import extract_tb

from kubefix.catalog.catalog import build_catalog
from kubefix.catalog.local import LocalCrds
from kubefix.engine.engine import Engine
from kubefix.errors import UsageError
from kubefix.findings import Finding
from kubefix.plan.aside import STDIN, Shelf
from kubefix.plan.manifests import plan_manifest
from kubefix.plan.model import Outcome, Plan, Source, Unreadable, unreadable
from kubefix.plan.unit import Unit
from kubefix.plan.units import find_units
from kubefix.plan.walk import find_files
from kubefix.rulebook.load import load_rulebook
from kubefix.settings import Settings

INTERNAL_ERROR = "kubefix has a bug"
Progress = Callable[[int, int], None]  # units done, units in all
_UNITS_PER_PROCESS = 100  # below this, starting a process costs more than it saves
_shared: tuple[Engine, list[Unit]] | None = None  # in a worker process


def build_engine(settings: Settings, earlier: Engine | None = None) -> Engine:
    """An `earlier` engine for the same cluster lends its answer, so that the cluster is asked once."""
    book = load_rulebook(settings.rules)
    listings = [listing for listing in earlier.catalog.listings if listing.is_live] if earlier else []
    if not listings and (settings.cluster or settings.context or settings.kubeconfig):
        from kubefix.catalog.discovery import discover

        listings.append(discover(settings.kubeconfig, settings.context))
    if settings.kinds:
        from kubefix.catalog.sources import read_kinds

        listings += (listing for path in settings.kinds for listing in read_kinds(path))
    return Engine(book, build_catalog(book.apis, book.newest, settings.target, settings.current, listings), settings)


def make_plan(engine: Engine, paths: Iterable[Path], progress: Progress | None = None) -> Plan:
    found = find_files(paths, engine.settings.exclude, engine.settings.exclude_from)
    engine = engine.reading(LocalCrds(found.files))
    units = find_units(found)
    outcomes = [unreadable(folder, cause) for folder, cause in found.closed]
    shelf = Shelf(engine.settings.psp_dir)
    for done, (unit, outcome) in enumerate(zip(units, _outcomes(engine, units), strict=True), start=1):
        if any(change.before is None for change in outcome.changes):
            # New files need their names from one shelf, in a fixed order.
            outcome = _plan_unit(engine, unit, shelf)
        outcomes.append(outcome)
        if progress:
            progress(done, len(units))
    return _plan(engine, outcomes, sum(len(unit.files) for unit in units))


def plan_stream(engine: Engine, data: bytes) -> Plan:
    """The plan for standard input, whose change has the path `STDIN`."""
    engine = engine.reading(LocalCrds(piped=data))
    try:
        outcome = plan_manifest(engine, Source(STDIN, data), Shelf(engine.settings.psp_dir))
    except Unreadable as error:
        outcome = unreadable(STDIN, str(error))
    return _plan(engine, [outcome], 1)


def _plan(engine: Engine, outcomes: list[Outcome], files: int) -> Plan:
    findings = sorted((f for o in outcomes for f in o.findings), key=lambda f: (f.path, f.line, f.column))
    groups = [outcome.changes for outcome in outcomes if outcome.changes]
    return Plan(engine.catalog.describe(), files, list(_without_repeats(findings)), groups)


def _without_repeats(findings: list[Finding]) -> Iterator[Finding]:
    said = set()
    for finding in findings:
        if not finding.once or finding.message not in said:
            yield finding
        if finding.once:
            said.add(finding.message)


def _outcomes(engine: Engine, units: list[Unit]) -> Iterator[Outcome]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    processes = min(engine.settings.jobs or min(cores, len(units) // _UNITS_PER_PROCESS), len(units))
    if processes < 2:
        yield from (_plan_unit(engine, unit) for unit in units)
        return
    from concurrent.futures import ProcessPoolExecutor

    with ProcessPoolExecutor(processes, initializer=_start_worker, initargs=(engine, units)) as pool:
        yield from pool.map(_work, range(len(units)), chunksize=max(1, min(64, len(units) // (8 * processes))))


def _plan_unit(engine: Engine, unit: Unit, shelf: Shelf | None = None) -> Outcome:
    try:
        return unit.planner(engine, unit, shelf or Shelf(engine.settings.psp_dir))
    except UsageError:
        raise
    except Exception as error:  # one odd file must not end a run over thousands
        place = extract_tb(error.__traceback__)[-1]
        cause = f"{INTERNAL_ERROR} ({type(error).__name__} at {Path(place.filename).name}:{place.lineno})"
        return unreadable(unit.files[0], cause + ", here or in a file that changes with this one")


def _start_worker(engine: Engine, units: list[Unit]) -> None:
    global _shared
    _shared = engine, units


def _work(index: int) -> Outcome:
    assert _shared is not None
    engine, units = _shared
    return _plan_unit(engine, units[index])
