"""The report for people."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import partial

from kubefix.findings import EXCUSED, Finding, Safety
from kubefix.plan.model import Plan
from kubefix.report.summary import Mode, Summary, summarize

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_COLOURS = {Safety.SAFE: "32", Safety.UNSAFE: "33", Safety.MANUAL: "31", Safety.NOTE: "36"}
_DIFF_COLOURS = {"+": "32", "-": "31", "@": "36", "d": "1"}
_PLACES_PER_NOTE = 3
_SCREEN_LINES = 40


def printable(text: str) -> str:
    """Text from a file or a file's name, with nothing in it that a terminal would obey."""
    return text if text.isprintable() else _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def style(code: str, text: str, colour: bool) -> str:
    return f"\x1b[{code}m{text}\x1b[0m" if colour else text


def render_text(plan: Plan, mode: Mode, colour: bool = False, verbose: bool = False) -> str:
    lines = list(_listed(plan.findings, mode, colour))
    counts = list(_by_rule(plan.findings, mode, colour))
    routine = sum(map(_is_routine, plan.findings))
    if routine and len(lines) > _SCREEN_LINES and not verbose:
        lines = list(_listed([finding for finding in plan.findings if not _is_routine(finding)], mode, colour))
        counts.append(f"Safe fixes are only counted. Pass --verbose to list all {routine}.")
    paragraphs = (lines, counts, list(summary_lines(summarize(plan), mode)))
    return "\n\n".join("\n".join(paragraph) for paragraph in paragraphs if paragraph) + "\n"


def _is_routine(finding: Finding) -> bool:
    return finding.fixed and finding.safety is Safety.SAFE and not finding.kept_in


def _listed(findings: list[Finding], mode: Mode, colour: bool) -> Iterator[str]:
    styled = partial(style, colour=colour)
    for finding, repeats in grouped(findings):
        tag = styled(_COLOURS[finding.safety], f"{label(finding, mode)} [{printable(finding.rule)}]")
        yield f"{styled('1', place_of(finding))}: {tag} {printable(headline(finding))}"
        if advice := next_step(finding):
            yield f"  {styled('2', 'next:')} {printable(advice)}"
        if repeats:
            more = f", and {len(repeats) - _PLACES_PER_NOTE} more" if len(repeats) > _PLACES_PER_NOTE else ""
            yield f"  {styled('2', 'also:')} {', '.join(map(place_of, repeats[:_PLACES_PER_NOTE]))}{more}"


def _by_rule(findings: list[Finding], mode: Mode, colour: bool) -> Iterator[str]:
    """A table. The rules with the most left come last, next to the summary."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for finding in findings:
        if finding.safety is not Safety.NOTE:
            counts[printable(finding.rule)]["fixed" if finding.fixed else finding.safety] += 1
    if counts:
        width = max(map(len, ("Rule", *counts)))
        yield style(
            "1", f"{'Rule':{width}}  {'Fixed' if mode is Mode.WRITE else 'Fixable':>7}   Unsafe   Manual", colour
        )
    for rule, own in sorted(counts.items(), key=lambda row: (row[1].total() - row[1]["fixed"], row[0])):
        yield f"{rule:{width}}" + "".join(f"{own[column] or '-':>9}" for column in ("fixed", "unsafe", "manual"))


def shown_diff(diff: bytes, colour: bool) -> str:
    """A diff for a terminal to show, where `git apply` needs the bytes."""
    lines = (line.removesuffix("\r") for line in diff.decode("utf-8", "replace").split("\n")[:-1])
    return "".join(
        style(_DIFF_COLOURS.get(line[:1], "0"), printable(line.expandtabs()), colour) + "\n" for line in lines
    )


def grouped(findings: Iterable[Finding]) -> Iterator[tuple[Finding, list[Finding]]]:
    """A note that repeats is given once, with its other places."""
    groups: dict[object, list[Finding]] = {}
    for index, finding in enumerate(findings):
        is_note = finding.safety is Safety.NOTE and finding.rule != EXCUSED
        groups.setdefault((finding.rule, finding.message, finding.next_step) if is_note else index, []).append(finding)
    return ((first, rest) for first, *rest in groups.values())


def place_of(finding: Finding) -> str:
    if finding.in_cluster:
        return printable(finding.path) + f":{finding.line}" * finding.path.endswith(".yaml")
    return f"{printable(finding.path)}:{finding.line}:{finding.column}"


def headline(finding: Finding) -> str:
    return f"{finding.subject}: {finding.message}" if finding.subject else finding.message


def in_full(finding: Finding) -> str:
    """All that a finding says, on one printable line."""
    return printable(f"{headline(finding)} {next_step(finding)}".rstrip())


def label(finding: Finding, mode: Mode) -> str:
    if not finding.fixed:
        return finding.safety
    words = ("set aside", "to set aside") if finding.kept_in else ("fixed", "fixable")
    word = words[mode is not Mode.WRITE]
    return f"{word} (unsafe)" if finding.safety is Safety.UNSAFE else word


def next_step(finding: Finding) -> str:
    if finding.safety is Safety.UNSAFE and not finding.fixed:
        return f"{finding.next_step} To apply the fix, pass --unsafe-rule {finding.rule} or --unsafe.".strip()
    return finding.next_step


def count(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def _why_none(skipped: dict[str, int]) -> str:
    if "excluded_paths" in skipped:
        return "--exclude, or `exclude` in .kubefix.toml, leaves out every file that could hold a manifest"
    if skipped:
        return "every file that could hold a manifest was skipped. Name a file or folder to read it anyway"
    return "the paths hold no file, or only prose and lock files"


def summary_lines(summary: Summary, mode: Mode) -> Iterator[str]:
    skipped = (count(number, kind.replace("_", " ").removesuffix("s")) for kind, number in summary.skipped.items())
    passed_over = f" Skipped {', '.join(skipped)}." if summary.skipped else ""
    is_live, read = bool(summary.read), summary.read or {"files": summary.files}
    counts = ", ".join(count(number, noun.removesuffix("s")) for noun, number in read.items())
    yield f"Target: {printable(summary.target)}. Read {counts}.{passed_over}"
    if not summary.files and not is_live:
        yield f"Nothing was checked: {_why_none(summary.skipped)}."
    for found in summary.releases:
        several = ", the oldest of several" * found.oldest_of_several
        yield f"Found {found.project} {found.release} in {printable(found.path)}:{found.line}{several}."
    if summary.ingress_nginx:
        yield printable(str(summary.ingress_nginx))
    fixed = f"{summary.fixed} {'fixed' if mode is Mode.WRITE else 'fixable'}"
    if summary.set_aside:
        fixed += f" and {summary.set_aside} {'set aside' if mode is Mode.WRITE else 'to set aside'}"
    where = (
        f" in {count(summary.changed_files, 'new revision' if is_live else 'file')}" if summary.changed_files else ""
    )
    unsafe = f" ({summary.left_unsafe} with an unsafe fix)" if summary.left_unsafe else ""
    yield (
        f"{fixed}{where}, {summary.left} left{unsafe}, {summary.unreadable} unreadable, "
        f"{summary.excused} excused, {count(summary.notes, 'note')}."
    )
    if summary.oldest_release:
        yield f"The result needs Kubernetes {summary.oldest_release} or later."
    if summary.fixed + summary.set_aside and mode is Mode.CHECK:
        if is_live:
            yield "To apply a release's fixes, run the command given with them. Add --dry-run to see them."
        else:
            yield "Run `kubefix rewrite` to apply the fixes, or `kubefix rewrite --dry-run` to see them."
