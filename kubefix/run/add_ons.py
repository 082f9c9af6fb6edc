"""Sums up the objects that wait for an add-on's release to be known."""

from collections import defaultdict
from dataclasses import replace

from kubefix.findings import Finding, Safety, Severity


def counted_by_add_on(findings: list[Finding]) -> list[Finding]:
    """One finding for each project, at its first object. Until here each is a note, so that it blocks no other fix."""
    waiting: dict[str, list[Finding]] = defaultdict(list)
    for finding in findings:
        if finding.add_on:
            waiting[finding.add_on].append(finding)
    kept = (each for each in findings if not each.add_on or each is waiting[each.add_on][0])
    return [_with_count(waiting[each.add_on]) if each.add_on else each for each in kept]


def _with_count(findings: list[Finding]) -> Finding:
    first = findings[0]
    objects, files = len({(each.path, each.line) for each in findings}), len({each.path for each in findings})
    where = f" in {files} files" if files > 1 else ""
    what = "1 object uses an old API" if objects == 1 else f"{objects} objects{where} use old APIs"
    return replace(
        first,
        safety=Safety.MANUAL,
        severity=Severity.DEPRECATED,
        subject=first.subject if objects == 1 else "",
        message=f"{what} of {first.add_on}, and kubefix does not know which release you run.",
    )
