"""The fleet's counts, which every form of its report gives."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

from kubefix.bulk.results import Fleet, Status
from kubefix.catalog.apis import LATEST, parse_release
from kubefix.findings import Safety


@dataclass(frozen=True)
class Tally:
    fixed: int
    left: int
    repositories: int


@dataclass(frozen=True)
class Totals:
    statuses: dict[str, int]
    releases: dict[str, Tally]  # by the Kubernetes release that removed the API, the oldest first
    rules: dict[str, Tally]  # those with the most left first
    exit_code: int


def add_up(fleet: Fleet) -> Totals:
    statuses: dict[str, int] = dict.fromkeys(Status, 0)
    releases: dict[str, Counter[str]] = defaultdict(Counter)
    rules: dict[str, Counter[str]] = defaultdict(Counter)
    code = 0
    for result in fleet:
        statuses[result.status] += 1
        code = max(code, result.exit_code)
        findings = [finding for finding in result.findings if finding["class"] != Safety.NOTE]
        _count(releases, "removed_in", findings)
        _count(rules, "rule", findings)
    by_age = sorted(releases, key=lambda release: (parse_release(release) or LATEST, release))
    by_work = sorted(rules, key=lambda rule: (-rules[rule]["left"], -rules[rule]["fixed"], rule))
    return Totals(statuses, _tallies(releases, by_age), _tallies(rules, by_work), code)


def _count(counters: dict[str, Counter[str]], key: str, findings: list[dict[str, Any]]) -> None:
    for finding in findings:
        if finding[key]:
            counters[finding[key]]["fixed" if finding["fixed"] else "left"] += 1
    for name in {finding[key] for finding in findings if finding[key]}:
        counters[name]["repositories"] += 1


def _tallies(counters: dict[str, Counter[str]], order: list[str]) -> dict[str, Tally]:
    return {name: Tally(*(counters[name][key] for key in ("fixed", "left", "repositories"))) for name in order}
