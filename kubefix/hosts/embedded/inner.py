"""Text that stands inside other text, and the way back out for its findings."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from kubefix.findings import Finding
from kubefix.plan.model import Proposal
from kubefix.syntax.encoding import decode
from kubefix.workspace.source import Source


class Converted(NamedTuple):
    """The new text, and findings at their places in the old one."""

    text: str
    findings: list[Finding]

    @classmethod
    def of(cls, source: Source, proposal: Proposal) -> Converted:
        texts = (decode(change.after or b"", "surrogateescape") for change in proposal.changes)
        return cls(next(texts, source.text), proposal.findings)


def inner_source(outer: Source, text: str) -> Source:
    return Source(outer.path, text.encode(errors="surrogateescape"))


def moved(findings: list[Finding], lines: int, columns: int = 0) -> list[Finding]:
    return [replace(each, line=each.line + lines, column=each.column + columns, replacement=None) for each in findings]
