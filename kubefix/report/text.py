"""The report for people."""

import re
from collections.abc import Iterator

from kubefix.findings import EXCUSED, Finding, Safety
from kubefix.plan.model import Plan
from kubefix.report.summary import Mode, Summary, summarize

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_COLOURS = {Safety.SAFE: "32", Safety.UNSAFE: "33", Safety.MANUAL: "31", Safety.NOTE: "36"}
_PLACES_PER_NOTE = 3


def printable(text: str) -> str:
    """Text from a file or a file's name, with nothing in it that a terminal would obey."""
    return _UNPRINTABLE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def render_text(plan: Plan, mode: Mode, colour: bool = False) -> str:
    def styled(code: str, text: str) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if colour else text

    lines = []
    for finding, repeats in _grouped(plan.findings):
        label = styled(_COLOURS[finding.safety], f"{_label(finding, mode)} [{finding.rule}]")
        subject = f"{finding.subject}: " if finding.subject else ""
        lines.append(f"{styled('1', _place(finding))}: {label} {printable(subject + finding.message)}")
        if next_step := _next_step(finding):
            lines.append(f"  {styled('2', 'next:')} {printable(next_step)}")
        if repeats:
            more = f", and {len(repeats) - _PLACES_PER_NOTE} more" if len(repeats) > _PLACES_PER_NOTE else ""
            lines.append(f"  {styled('2', 'also:')} {', '.join(map(_place, repeats[:_PLACES_PER_NOTE]))}{more}")
    return "\n".join((*lines, *[""] * bool(lines), *_summary(summarize(plan), mode), ""))


def _grouped(findings: list[Finding]) -> Iterator[tuple[Finding, list[Finding]]]:
    """A note that repeats is given once, with its other places."""
    groups: dict[object, list[Finding]] = {}
    for index, finding in enumerate(findings):
        is_note = finding.safety is Safety.NOTE and finding.rule != EXCUSED
        groups.setdefault((finding.rule, finding.message) if is_note else index, []).append(finding)
    return ((first, rest) for first, *rest in groups.values())


def _place(finding: Finding) -> str:
    return f"{printable(finding.path)}:{finding.line}:{finding.column}"


def _label(finding: Finding, mode: Mode) -> str:
    if not finding.fixed:
        return finding.safety
    word = "fixed" if mode is Mode.WRITE else "fixable"
    return f"{word} (unsafe)" if finding.safety is Safety.UNSAFE else word


def _next_step(finding: Finding) -> str:
    if finding.safety is Safety.UNSAFE and not finding.fixed:
        return f"{finding.next_step} To apply the fix, pass --unsafe-rule {finding.rule} or --unsafe.".strip()
    return finding.next_step


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _summary(summary: Summary, mode: Mode) -> Iterator[str]:
    yield f"Target: {summary.target}. Read {count(summary.files, 'file')}."
    fixed = f"{summary.fixed} {'fixed' if mode is Mode.WRITE else 'fixable'}"
    where = f" in {count(summary.changed_files, 'file')}" if summary.changed_files else ""
    unsafe = f" ({summary.left_unsafe} with an unsafe fix)" if summary.left_unsafe else ""
    yield (
        f"{fixed}{where}, {summary.left} left{unsafe}, {summary.unreadable} unreadable, "
        f"{summary.excused} excused, {count(summary.notes, 'note')}."
    )
    if summary.oldest_release:
        yield f"The result needs Kubernetes {summary.oldest_release} or later."
    if summary.fixed and mode is Mode.CHECK:
        yield "Run `kubefix rewrite` to apply the fixes, or `kubefix rewrite --dry-run` to see them."
