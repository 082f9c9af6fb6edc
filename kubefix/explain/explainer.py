"""Puts the paste, the files and the catalog together."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from kubefix.catalog.apis import group_of
from kubefix.catalog.catalog import build_catalog
from kubefix.catalog.listing import Extent
from kubefix.catalog.pastes import read_paste
from kubefix.engine.engine import Engine
from kubefix.engine.objects import LIST
from kubefix.explain.case import PASTE, Case
from kubefix.explain.causes import diagnose
from kubefix.explain.errors import find_failures
from kubefix.explain.model import Client, Explanation, Failure, Form, Mention, Place
from kubefix.explain.places import find_objects, named_places, places_of, reported_places
from kubefix.findings import Finding, Safety
from kubefix.hosts.scripts.classes import built_in
from kubefix.run.add_ons import local_files
from kubefix.run.planner import make_plan
from kubefix.workspace.workspace import Workspace


def explain(engine: Engine, text: str, roots: tuple[Path, ...]) -> list[Explanation]:
    disk = Workspace(roots)
    covered = disk.covering(disk.find(list(roots), engine.settings))
    failures: dict[Failure, list[Mention]] = {}
    for failure, mentions in find_failures(text).items():
        failures.setdefault(_with_kind(engine, failure), []).extend(mentions)
    if not failures:
        return []
    engine = _with_pasted_listings(engine, text).reading(local_files(engine, covered))
    objects, findings = find_objects(engine, roots), make_plan(engine, disk).findings if roots else []
    findings = [finding for finding in findings if not finding.add_on]  # the error tells more than they do
    explanations = []
    for failure, mentions in failures.items():
        if any(mention.client is Client.PROGRAM for mention in mentions):
            in_code = [finding for finding in findings if Path(finding.path).suffix == ".go"]
            candidates = _with_groups(engine, failure)
            located = [place for each in candidates for place in reported_places(each, in_code)]
            failure = next((each for each in candidates if reported_places(each, in_code)), candidates[0])
        elif all(mention.client is Client.KYVERNO for mention in mentions):
            located = named_places(failure, engine.naming.names.local.texts())
        else:
            located = places_of(failure, mentions, objects)
            if all(finding.safety is Safety.NOTE for finding in _at(tuple(located), findings)):
                located = reported_places(failure, findings) or located
        for named, places in _by_api(failure, located):
            case = Case(engine, failure, tuple(mentions), places, _at(places, findings), roots)
            if diagnosis := diagnose(case):
                explanations.append(Explanation(named, case.mentions, places, diagnosis))
    return explanations


def _with_kind(engine: Engine, failure: Failure) -> Failure:
    """A typed list is refused for the same cause as its items, and a resource is its kind's plural."""
    if failure.form is Form.WARNING and not failure.group and not engine.catalog.api(failure.api, failure.kind or ""):
        failure = _with_groups(engine, replace(failure, group=None))[0]  # a CRD's own warning may lack the group
    singular = re.sub("ies$", "ys", failure.plural)
    kinds = (kind for _, kind in engine.catalog.apis if singular in (f"{kind.lower()}s", f"{kind.lower()}es"))
    kind = (failure.kind or next(kinds, "")).removesuffix(LIST)
    return replace(failure, kind=kind) if engine.catalog.api(failure.api, kind) else failure


def _with_groups(engine: Engine, failure: Failure) -> list[Failure]:
    """A Go type names its version, and not its group. The likeliest comes first."""
    if failure.group is not None or not (failure.kind and failure.version):
        return [failure]
    groups = [group_of(api.api_version) for api in built_in(engine, failure.version, kind=failure.kind)]
    resources = engine.naming.names.with_kind(failure.kind)
    others = {each.group for each in resources if failure.version in each.versions or len(resources) == 1}
    return [replace(failure, group=group) for group in groups or (others if len(others) == 1 else ())] or [failure]


def _with_pasted_listings(engine: Engine, text: str) -> Engine:
    """Output of `kubectl get crd` and the like is evidence. A stray apiVersion on a line of its own is none."""
    book, settings = engine.book, engine.settings
    pasted = (each for each in read_paste(text, PASTE) if not each.api_versions or each.extent is not Extent.SOME)
    listings = (*engine.catalog.listings, *pasted)
    return Engine(book, build_catalog(book.apis, book.newest, settings.target, settings.current, listings), settings)


def _by_api(failure: Failure, places: list[Place]) -> Iterator[tuple[Failure, tuple[Place, ...]]]:
    """An error that gives half a name may stand for several APIs in the files."""
    if not places:
        yield failure, ()
    for api_version, kind in dict.fromkeys((place.api_version, place.kind) for place in places):
        group, _, version = api_version.rpartition("/")
        own = tuple(place for place in places if (place.api_version, place.kind) == (api_version, kind))
        yield replace(failure, kind=kind, group=group, version=version), own


def _at(places: tuple[Place, ...], findings: list[Finding]) -> tuple[Finding, ...]:
    """A finding may point at a field of the object, so its name tells whose it is."""
    lines = {(place.path, place.line) for place in places}
    subjects = {(place.path, f"{place.kind}/{place.name}" if place.name else place.kind) for place in places}
    return tuple(f for f in findings if (f.path, f.line) in lines or (f.path, f.subject) in subjects)
