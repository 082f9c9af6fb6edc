"""GitHub's annotations, GitLab's Code Quality report, and what they share with SARIF."""

import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from enum import IntEnum
from functools import cache
from hashlib import sha256
from pathlib import Path

from kubefix.findings import INGRESS_NGINX, Finding, Safety, Severity
from kubefix.plan.model import Plan
from kubefix.report.summary import Mode, is_open, summarize
from kubefix.report.text import in_full, label, printable, summary_lines
from kubefix.workspace.source import STDIN


class Level(IntEnum):
    ERROR = 0
    WARNING = 1
    NOTE = 2


_GITHUB_COMMANDS = {Level.ERROR: "error", Level.WARNING: "warning", Level.NOTE: "notice"}
_GITLAB_SEVERITIES = {Level.ERROR: "critical", Level.WARNING: "minor", Level.NOTE: "info"}


def level(finding: Finding) -> Level:
    if finding.safety is Safety.NOTE:
        return Level.NOTE
    return Level.ERROR if finding.severity is Severity.REMOVED else Level.WARNING


def from_root(plan: Plan, root: Path) -> Plan:
    """The same plan, with paths as the repository knows them."""

    @cache
    def prefix(folder: str) -> str:
        return f"{Path(os.path.relpath(os.path.realpath(folder), root)).as_posix()}/".removeprefix("./")

    def rebased(path: str) -> str:
        folder, name = os.path.split(path)
        return path if path == STDIN.name else prefix(folder) + name

    findings = [f if (path := rebased(f.path)) == f.path else replace(f, path=path) for f in plan.findings]
    groups = [[c._replace(path=Path(rebased(c.path.as_posix()))) for c in group] for group in plan.groups]
    return replace(plan, findings=findings, groups=groups)


def outstanding(plan: Plan, mode: Mode) -> list[Finding]:
    """All but what the command has fixed. The worst come first, since viewers show only so many."""
    return sorted((f for f in plan.findings if is_open(f, mode) or f.safety is Safety.NOTE), key=level)


def with_inventory(plan: Plan, mode: Mode) -> list[Finding]:
    """For a format that has no summary, the inventory is one more note."""
    first = next((each for each in plan.findings if each.rule == INGRESS_NGINX), None)
    notes = (
        [Finding(first.path, 1, 1, INGRESS_NGINX, Safety.NOTE, str(plan.inventory))] if first and plan.inventory else []
    )
    return outstanding(plan, mode) + notes


def with_fingerprints(findings: Iterable[Finding]) -> Iterator[tuple[Finding, str]]:
    """Each is unique, and stays the same when lines move."""
    seen: Counter[str] = Counter()
    for finding in findings:
        identity = json.dumps((finding.path, finding.rule, finding.subject, finding.safety is Safety.NOTE))
        seen[identity] += 1
        yield finding, sha256(f"{identity}{seen[identity]}".encode()).hexdigest()[:32]


def render_github(plan: Plan, mode: Mode) -> str:
    lines = []
    for finding in outstanding(plan, mode):
        title = _github_property(f"kubefix {finding.rule} ({label(finding, mode)})")
        place = f"file={_github_property(finding.path)},line={finding.line},col={finding.column}"
        lines.append(f"::{_GITHUB_COMMANDS[level(finding)]} {place},title={title}::{_github_data(in_full(finding))}")
    return "\n".join((*lines, *summary_lines(summarize(plan), mode), ""))


def _github_data(text: str) -> str:
    return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))


def _github_property(text: str) -> str:
    return _github_data(text).replace(":", "%3A").replace(",", "%2C")


def render_gitlab(plan: Plan, mode: Mode) -> str:
    issues = (
        {
            "description": in_full(finding),
            "check_name": finding.rule,
            "fingerprint": fingerprint,
            "severity": _GITLAB_SEVERITIES[level(finding)],
            "location": {"path": finding.path, "lines": {"begin": finding.line}},
        }
        for finding, fingerprint in with_fingerprints(with_inventory(plan, mode))
    )
    return "[" + ",".join(f"\n  {json.dumps(issue)}" for issue in issues) + "\n]\n"
