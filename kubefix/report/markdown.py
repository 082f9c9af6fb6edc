"""The report for a pull request or a job summary, in the Markdown of GitHub and GitLab."""

import re
from collections.abc import Iterable, Iterator, Sequence

from kubefix.findings import Finding, Safety
from kubefix.plan.model import Plan
from kubefix.report.summary import Mode, summarize
from kubefix.report.text import grouped, in_full, label, printable, summary_lines

_CODE_SPAN = re.compile(r"`([^`]+)`")
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&$]")
# Words that a forge would turn into a link, a mention or an emoji, whatever is escaped in them.
_LIVE_WORD = re.compile(r"(?<!\S)(?=\S*(?:[@#!]\w|://|www\.|:\w+:))\S+")


def code(text: str) -> str:
    text = printable(text)
    fence = _fence(text, 1)
    padding = " " * (text.startswith("`") or text.endswith("`"))
    return f"{fence}{padding}{text}{padding}{fence}"


def code_block(text: str, language: str) -> str:
    fence = _fence(text, 3)
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def prose(text: str) -> str:
    """A message as inert text. Only its `code` stays markup."""
    marked = _LIVE_WORD.sub(lambda word: word[0] if "`" in word[0] else f"`{word[0]}`", printable(text))
    if any(_LIVE_WORD.search(plain) for plain in _CODE_SPAN.split(marked)[::2]) or "``" in marked:
        return code(text)
    parts = _CODE_SPAN.split(marked)
    return "".join(f"`{part}`" if index % 2 else _MARKUP.sub(r"\\\g<0>", part) for index, part in enumerate(parts))


def table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    """Cells are Markdown. A bar ends a cell even inside code, so it is escaped here."""
    yield f"| {' | '.join(heading)} |\n{'|---' * len(heading)}|\n"
    for row in rows:
        yield "| " + " | ".join(re.sub(r"\\?\|", r"\\|", cell) for cell in row) + " |\n"


def render_markdown(plan: Plan, mode: Mode) -> str:
    sections: dict[str, list[Finding]] = {"Needs a person": [], "Unsafe fixes to review": [], "Fixes": [], "Notes": []}
    left, unsafe, safe, notes = sections.values()
    for finding in plan.findings:
        by_safety = {Safety.SAFE: safe, Safety.UNSAFE: unsafe, Safety.NOTE: notes}
        (left if finding.is_left else by_safety.get(finding.safety, safe)).append(finding)
    pieces = ["## kubefix\n\n", prose(" ".join(summary_lines(summarize(plan), mode))), "\n"]
    for title, findings in sections.items():
        if findings:
            rows = (_row(finding, len(repeats), mode) for finding, repeats in grouped(findings))
            pieces += (f"\n### {title} ({len(findings)})\n\n", *table(("Place", "Class", "Rule", "Finding"), rows))
    return "".join(pieces)


def _row(finding: Finding, repeats: int, mode: Mode) -> tuple[str, ...]:
    place = code(f"{finding.path}:{finding.line}") + f" and {repeats} more" * bool(repeats)
    return place, label(finding, mode), code(finding.rule), prose(in_full(finding))
