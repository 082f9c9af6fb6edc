"""Makes the plan for a run, on all cores where that pays."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from operator import attrgetter
from pathlib import Path
from traceback import extract_tb

from kubefix.catalog.catalog import build_catalog
from kubefix.catalog.local import LocalCrds
from kubefix.config import Flags, find_config, settings_from
from kubefix.engine.engine import Engine
from kubefix.errors import UsageError
from kubefix.findings import Finding, Severity
from kubefix.run.add_ons import counted_by_add_on
from kubefix.hosts.manifests.split import STDIN, Shelf
from kubefix.hosts.code.consumers import Consumers
from kubefix.plan.guards import guarded
from kubefix.workspace.ignores import Patterns, matches, patterns
from kubefix.hosts.manifests.files import plan_manifest
from kubefix.plan.model import Proposal, Plan, Source, Unreadable, unreadable
from kubefix.plan.search.files import with_search
from kubefix.plan.unit import Unit
from kubefix.plan.units import find_units
from kubefix.workspace.walk import Found, find_files
from kubefix.rulebook.load import load_rulebook
from kubefix.settings import FailOn, Settings

INTERNAL_ERROR = "kubefix has a bug"
Progress = Callable[[int, int], None]  # units done, units in all
_PLACE = attrgetter("path", "line", "column")
_UNITS_PER_PROCESS = 100  # below this, starting a process costs more than it saves
_shared: tuple[Engine, list[Unit], frozenset[Path]] | None = None  # in a worker process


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


def engine_for(config: Path | None, flags: Flags, earlier: Engine | None = None) -> Engine:
    settings = settings_from(config, flags)
    try:
        return build_engine(settings, earlier)
    except UsageError as error:
        raise UsageError(f"{error} (Options also come from {config}.)" if config else str(error)) from None


def make_plan(engine: Engine, paths: Iterable[Path], progress: Progress | None = None) -> Plan:
    """`engine` serves the files of its own `.kubefix.toml`, and lends its flags and its cluster to the others."""
    parts = list(_by_config(engine, list(paths)))
    local = LocalCrds(path for _, found in parts for path in found.files)
    claimed: dict[str, bytes] = {}
    plans = [
        _plan_found(own.reading(local), found, Shelf(own.settings.psp_dir, claimed), progress) for own, found in parts
    ]
    return Plan(
        target="; ".join(dict.fromkeys(plan.target for plan in plans)),
        files=sum(plan.files for plan in plans),
        findings=sorted((finding for plan in plans for finding in plan.findings), key=_PLACE),
        groups=[group for plan in plans for group in plan.groups],
        skipped=dict(Counter(kind.value for _, found in parts for _, kind in found.skipped)),
        books=[own.book for own, _ in parts],
    )


def _by_config(engine: Engine, paths: list[Path]) -> Iterator[tuple[Engine, Found]]:
    """The nearest `.kubefix.toml` decides for each file. What one excludes is excluded below it too."""

    @cache
    def engine_of(config: Path | None) -> Engine:
        if config == engine.settings.config:
            return engine
        other = engine_for(config, {**engine.settings.flags, "format": engine.settings.format}, engine)
        return type(engine)(other.book, other.catalog, other.settings)

    config_in = cache(find_config)
    named = {path.resolve() for path in paths}
    walks: dict[Path | None, list[Path]] = {}
    for path in paths:  # a path inside another goes with it, so that it is read once
        real = path.resolve()
        outermost = next((folder for folder in reversed(real.parents) if folder in named), real)
        walks.setdefault(config_in(outermost), []).append(path)
    for outer, own in walks.items():
        found = find_files(own, engine_of(outer).settings.exclude, engine_of(outer).settings.exclude_from)
        inner = [config_in(folder) for folder in found.nested]
        if not any(config != outer for config in inner):
            yield engine_of(outer), found
            continue
        excluded: Patterns = ()
        for config in dict.fromkeys([outer, *inner]):
            if config and matches(excluded, str(config)):
                continue
            settings = engine_of(config).settings
            excluded += patterns(settings.exclude_from, settings.exclude) if settings.exclude_from else ()
            part = found.only(partial(_is_under, config, config_in, excluded))
            if part.files or part.closed or config == outer:
                yield engine_of(config), part


def _is_under(config: Path | None, config_in: Callable[[Path], Path | None], excluded: Patterns, path: Path) -> bool:
    return config_in(path.parent) == config and not matches(excluded, f"{path.parent.resolve()}/{path.name}")


def _plan_found(engine: Engine, found: Found, shelf: Shelf, progress: Progress | None) -> Plan:
    units = find_units(found)
    named = frozenset(found.named)
    outcomes = [unreadable(folder, cause) for folder, cause in found.closed]
    consumers = Consumers(found)
    for done, (unit, outcome) in enumerate(zip(units, _outcomes(engine, units, named), strict=True), start=1):
        aware = consumers.engine_for(engine, unit, outcome)
        if aware or any(change.before is None for change in outcome.changes):
            # New files need their names from one shelf, in a fixed order.
            outcome = _plan_unit(aware or engine, unit, named, shelf)
        outcomes.append(outcome)
        if progress:
            progress(done, len(units))
    return _plan(engine, outcomes, sum(len(unit.files) for unit in units))


def plan_stream(engine: Engine, data: bytes) -> Plan:
    """The plan for standard input, whose change has the path `STDIN`."""
    engine = engine.reading(LocalCrds(piped=data))
    try:
        source = Source(STDIN, data)
        outcome = with_search(engine, plan_manifest(engine, source, Shelf(engine.settings.psp_dir)), [source])
    except Unreadable as error:
        outcome = unreadable(STDIN, str(error))
    return _plan(engine, [outcome], 1)


def _plan(engine: Engine, outcomes: list[Proposal], files: int) -> Plan:
    findings = [finding for outcome in outcomes for finding in outcome.findings]
    groups = [outcome.changes for outcome in outcomes if outcome.changes]
    if any(finding.kept_in for finding in findings):
        from kubefix.plan.still_applied import still_to_do

        findings += still_to_do(engine, findings, [change for group in groups for change in group])
        findings = [finding for finding in findings if finding.message or not finding.kept_in]
    findings = counted_by_add_on(list(_without_repeats(sorted(findings, key=_PLACE))))
    if (fail_on := engine.settings.fail_on) is not FailOn.DEPRECATED:
        tolerated = (fail_on is FailOn.NEVER or each.severity is not Severity.REMOVED for each in findings)
        findings = [replace(each, is_tolerated=it) for each, it in zip(findings, tolerated, strict=True)]
    return Plan(engine.catalog.describe(), files, findings, groups, books=[engine.book])


def _without_repeats(findings: list[Finding]) -> Iterator[Finding]:
    said = set()
    for finding in findings:
        if not finding.once or finding.message not in said:
            yield finding
        if finding.once:
            said.add(finding.message)


def _outcomes(engine: Engine, units: list[Unit], named: frozenset[Path]) -> Iterator[Proposal]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    processes = min(engine.settings.jobs or min(cores, len(units) // _UNITS_PER_PROCESS), len(units))
    if processes < 2:
        yield from (_plan_unit(engine, unit, named) for unit in units)
        return
    from concurrent.futures import ProcessPoolExecutor

    with ProcessPoolExecutor(processes, initializer=_start_worker, initargs=(engine, units, named)) as pool:
        yield from pool.map(_work, range(len(units)), chunksize=max(1, min(64, len(units) // (8 * processes))))


def _plan_unit(engine: Engine, unit: Unit, named: frozenset[Path], shelf: Shelf | None = None) -> Proposal:
    shelf = shelf or Shelf(engine.settings.psp_dir)
    claimed = dict(shelf.claimed)

    def plan(part: Unit) -> Proposal:
        shelf.claimed.clear()  # the names that an earlier try took are free again
        shelf.claimed.update(claimed)
        return part.planner(engine, part, shelf)

    try:
        return guarded(engine, unit, named, plan)
    except UsageError:
        raise
    except Exception as error:  # one odd file must not end a run over thousands
        place = extract_tb(error.__traceback__)[-1]
        cause = f"{INTERNAL_ERROR} ({type(error).__name__} at {Path(place.filename).name}:{place.lineno})"
        return unreadable(unit.files[0], cause + ", here or in a file that changes with this one")


def _start_worker(engine: Engine, units: list[Unit], named: frozenset[Path]) -> None:
    global _shared
    _shared = engine, units, named


def _work(index: int) -> Proposal:
    assert _shared is not None
    engine, units, named = _shared
    return _plan_unit(engine, units[index], named)
