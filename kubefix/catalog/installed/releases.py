"""Decides which release of each add-on runs, from what a survey found."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from kubefix.catalog.apis import LATEST, Api, Release, group_of, version_of
from kubefix.catalog.crds import Definition, UnusedSource
from kubefix.catalog.installed.documents import EXPRESSION
from kubefix.catalog.installed.installation import Running
from kubefix.catalog.installed.signs import Pin, Sign, Via, sign_for
from kubefix.catalog.installed.versions import lowest_version
from kubefix.tree.placeholders import has_placeholder

_EARLIEST = Release(0, 1)


def pinned_releases(pins: list[Pin], signs: tuple[Sign, ...], faults: list[UnusedSource]) -> dict[str, list[Running]]:
    best: dict[tuple[str, str], dict[Via, list[Running]]] = defaultdict(lambda: defaultdict(list))
    for pin in pins:
        if (sign := sign_for(pin, signs)) is None or sign.versions == ():
            continue
        try:
            lowest = lowest_version(pin.version)
        except ValueError:
            if pin.via is not Via.LABEL or EXPRESSION not in pin.version:  # a chart's CRDs say it without
                faults.append(_unusable(pin, sign.project))
            continue
        if lowest and (release := sign.release_of(lowest.release)):
            is_open = lowest.is_range or (sign.versions is not None and lowest.release > max(sign.versions)[0])
            newest = LATEST if is_open or sign.versions else release
            running = Running(release, pin.path, pin.line, f"{release} or later" if is_open else str(release), newest)
            best[sign.project, pin.path][pin.via].append(running)
    found: dict[str, list[Running]] = defaultdict(list)
    for (project, _), by_via in best.items():
        first = next(via for via in Via if via in by_via)
        found[project] += by_via[first] + (by_via[Via.IMAGE] if first is Via.CHART else [])
    return found


def _unusable(pin: Pin, project: str) -> UnusedSource:
    is_hidden = EXPRESSION in pin.version or has_placeholder(pin.version) or pin.version.startswith(("var.", "local."))
    what = "This version is filled in elsewhere" if is_hidden else f"{pin.version[:60]!r} is no version or range"
    message = f"{what}, so it does not tell which release of {project} you run."
    return UnusedSource(
        pin.path, pin.line, message, f"{'Pass' if is_hidden else 'Correct it, or pass'} --current {project}=VERSION."
    )


def oldest(pinned: list[Running], crds: list[Definition], apis: list[Api]) -> Running | None:
    """CRDs give only a span of releases. They count where nothing is pinned, or where they lag behind the pins."""
    by_folder = defaultdict(list)
    for crd in crds:
        by_folder[PurePosixPath(crd.path).parent].append(crd)
    spans = [span for each in by_folder.values() if (span := _span(each, apis))]
    first = min(pinned, key=lambda each: (each.release, each.newest), default=None)
    if spans:
        end, running = min(spans, key=lambda each: (each[0], [-part for part in each[1].release]))
        if first is None or end <= first.release:
            return running._replace(is_oldest_of_several=first is not None)
    if first is None:
        return None
    differ = any(each.release != first.release for each in pinned)
    return first._replace(newest=max(each.newest for each in pinned), is_oldest_of_several=differ)


def _span(crds: list[Definition], apis: list[Api]) -> tuple[Release, Running] | None:
    """The first release that is too new for these CRDs, and the oldest that may have them."""
    facts = list(_facts(crds, apis))
    steps = sorted({_EARLIEST, *filter(None, (each for api, _ in facts for each in (api.introduced, api.removed)))})
    fitting = [step for step in steps if all(api.is_served(step) == is_served for api, is_served in facts)]
    start = min(
        fitting, default=max((api.introduced or _EARLIEST for api, served in facts if served), default=_EARLIEST)
    )
    end = next((step for step in steps if fitting and step > max(fitting)), LATEST)
    if (start, end) == (_EARLIEST, LATEST):
        return None
    words = f"before {end}" if start == _EARLIEST else f"{start} or later"
    return end, Running(start, crds[0].path, crds[0].line, words)


def _facts(crds: Iterable[Definition], apis: list[Api]) -> Iterator[tuple[Api, bool]]:
    for crd in crds:
        for api in apis:
            if (group_of(api.api_version), api.kind) == (crd.group, crd.kind):
                yield api, crd.serves(version_of(api.api_version))
