"""The fleet's counts, which every form of its report gives."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from kubefix.bulk.results import Fleet, Status
from kubefix.catalog.apis import parse_release
from kubefix.findings import Safety


@dataclass(frozen=True)
class Tally:
    fixed: int
    left: int
    repositories: int


@dataclass(frozen=True)
class AddOnTally(Tally):
    releases: dict[str, int]  # the repositories that run each, the oldest first


@dataclass(frozen=True)
class Unread:
    count: int
    repositories: int


@dataclass(frozen=True)
class Totals:
    statuses: dict[str, int]
    releases: dict[str, Tally]  # by the Kubernetes release that removed the API, the oldest first
    rules: dict[str, Tally]  # those with the most left first
    add_ons: dict[str, AddOnTally]  # likewise
    not_read: dict[str, Unread]  # by its kind
    exit_code: int


def add_up(fleet: Fleet) -> Totals:
    statuses: dict[str, int] = dict.fromkeys(Status, 0)
    releases: dict[str, Counter[str]] = defaultdict(Counter)
    rules: dict[str, Counter[str]] = defaultdict(Counter)
    add_ons: dict[str, Counter[str]] = defaultdict(Counter)
    running: dict[str, Counter[str]] = defaultdict(Counter)
    unread: dict[str, list[int]] = defaultdict(list)
    code = 0
    for result in fleet:
        statuses[result.status] += 1
        code = max(code, result.exit_code)
        findings = [finding for finding in result.findings if finding["class"] != Safety.NOTE]
        _count(releases, "removed_in", findings)
        _count(rules, "rule", findings)
        _count(add_ons, "add_on", findings)
        summary = result.summary or {}
        for found in summary.get("releases", ()):
            running[found["project"]][found["release"]] += 1
        missed = {"failed_repositories": int(not summary), "unreadable_files": summary.get("unreadable", 0)}
        for kind, number in (missed | summary.get("skipped", {})).items():
            unread[kind] += [number] * bool(number)
    projects = _tallies(add_ons, _by_work(add_ons) + sorted(running.keys() - add_ons.keys()))
    return Totals(
        statuses,
        _tallies(releases, _by_age(releases)),
        _tallies(rules, _by_work(rules)),
        {
            name: AddOnTally(**vars(tally), releases={each: running[name][each] for each in _by_age(running[name])})
            for name, tally in projects.items()
        },
        {kind: Unread(sum(numbers), len(numbers)) for kind, numbers in sorted(unread.items()) if numbers},
        code,
    )


def _by_age(releases: Iterable[str]) -> list[str]:
    """`before 3.0` comes first, and `1.6 or later` with 1.6."""
    return sorted(releases, key=lambda words: (parse_release(words.partition(" ")[0]) or (0, 0), words))


def _by_work(counters: dict[str, Counter[str]]) -> list[str]:
    return sorted(counters, key=lambda name: (-counters[name]["left"], -counters[name]["fixed"], name))


def _count(counters: dict[str, Counter[str]], key: str, findings: list[dict[str, Any]]) -> None:
    for finding in findings:
        if finding.get(key):
            counters[finding[key]]["fixed" if finding["fixed"] else "left"] += 1
    for name in {finding[key] for finding in findings if finding.get(key)}:
        counters[name]["repositories"] += 1


def _tallies(counters: dict[str, Counter[str]], order: list[str]) -> dict[str, Tally]:
    return {name: Tally(*(counters[name][key] for key in ("fixed", "left", "repositories"))) for name in order}
