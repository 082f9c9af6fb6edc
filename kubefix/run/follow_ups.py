"""Joins what a follow-up proposes to the earlier proposals, on whose result it worked."""

from dataclasses import replace
from functools import cache
from io import BytesIO
from pathlib import Path

from kubefix.findings import Finding
from kubefix.plan.model import Proposal
from kubefix.workspace.compare import Gap, differences
from kubefix.workspace.source import Change


def joined(earlier: list[Proposal], later: list[Proposal]) -> list[Proposal]:
    """Proposals that change the same file become one, as they must be written together."""
    owners = {change.path: (proposal, change) for proposal in earlier for change in proposal.changes}
    gaps = cache(lambda path: _gaps(owners[path][1]))
    for proposal in later:
        proposal.findings = [
            _as_before(each, owners[path][1], gaps(path)) if (path := Path(each.path)) in owners else each
            for each in proposal.findings
        ]
    for proposal in later:
        own = {change.path: change for change in proposal.changes}
        for other in {id(owners[path][0]): owners[path][0] for path in own if path in owners}.values():
            for first in other.changes:
                own[first.path] = first._replace(after=own[first.path].after) if first.path in own else first
            other.changes = []
        proposal.changes = [change for change in own.values() if change.before != change.after]
        owners |= {change.path: (proposal, change) for change in own.values()}
    return earlier + later


def _gaps(change: Change) -> list[Gap]:
    return list(differences(*(tuple(BytesIO(data or b"")) for data in (change.before, change.after))))


def _as_before(finding: Finding, change: Change, gaps: list[Gap]) -> Finding:
    """A report's lines are those of the text before any fix."""
    line = index = finding.line - 1
    for gap in gaps if change.before is not None else ():
        if gap.new_end <= index:
            line = index + gap.old_end - gap.new_end
        elif gap.new_start <= index:
            line = max(0, min(gap.old_start + index - gap.new_start, gap.old_end - 1))
    return replace(finding, line=line + 1, replacement=None)
