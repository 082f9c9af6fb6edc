"""Adds the objects inside a file's documents to what its host proposes."""

import re
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from kubefix.engine.engine import Engine
from kubefix.findings import EXCUSED, UNREADABLE, Finding
from kubefix.hosts.embedded.documents import convert_yaml
from kubefix.plan.model import Proposal
from kubefix.plan.search.files import is_searched
from kubefix.syntax.text import split_lines
from kubefix.workspace.compare import differences
from kubefix.workspace.source import Change, Source
from kubefix.workspace.workspace import Workspace

_YAML = re.compile(r"\.ya?ml\b", re.IGNORECASE)


def add_embedded(engine: Engine, workspace: Workspace, proposal: Proposal, path: Path, unit: tuple[Path, ...]) -> None:
    source, name = workspace.read(path), path.as_posix()
    said = [finding for finding in proposal.findings if finding.path == name]
    change = next((each for each in proposal.changes if each.path == path), None)
    if any(finding.rule == UNREADABLE for finding in said) or (change and not change.after):
        return
    if not is_searched(workspace, path):
        return
    current = Source(path, change.after) if change and change.after else source
    text, findings = convert_yaml(engine, current, neighbours=cache(partial(_neighbours, workspace, path, unit)))
    known = {(finding.line, finding.rule) for finding in said if not finding.fixed}
    listed = {finding.message for finding in said if finding.rule == EXCUSED}
    findings = [finding for finding in findings if finding.message not in listed]
    placed = _in_original(findings, source, current) if change and findings else findings
    proposal.findings += (each for each in placed if each.fixed or (each.line, each.rule) not in known)
    if text != current.text:
        proposal.changes = [each for each in proposal.changes if each is not change]
        proposal.changes.append(Change(path, source.data, source.encoded(text)))


def _neighbours(workspace: Workspace, path: Path, unit: tuple[Path, ...]) -> list[tuple[Path, str]]:
    """The files that may patch this one, or be merged over it as values files are."""
    beside = (each for each in workspace.children(path.parent) if _YAML.search(each.name))
    return [(each, workspace.text(each, follows_link=False)) for each in dict.fromkeys((*unit, *beside))]


def _in_original(findings: list[Finding], original: Source, current: Source) -> list[Finding]:
    old, new = (tuple(line.encode(errors="replace") for line in split_lines(s.text)) for s in (original, current))
    lines: list[int] = []  # of the original, for each of the current text
    position = 0
    for gap in differences(old, new):
        lines += range(position, gap.old_start)
        lines += (max(0, min(gap.old_start + each, gap.old_end - 1)) for each in range(gap.new_end - gap.new_start))
        position = gap.old_end
    lines += range(position, len(old) + 1)
    return [replace(finding, line=lines[finding.line - 1] + 1, replacement=None) for finding in findings]
